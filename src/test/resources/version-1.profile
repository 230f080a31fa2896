{"format":"skewscope-profile","formatVersion":1,"keyColumns":["city","shop"],"keyTypes":["text","int"],"columnTypes":[],"realNulls":false,"distinctKeys":5,"totalRecords":31,"dataBytes":620,"skippedRows":0,"emptyRows":2}
{"key":["","7"],"records":1,"valueBytes":21}
{"key":[{"base64":"Wvw="},"7"],"records":4,"valueBytes":84}
{"key":["\\N","7"],"records":2,"valueBytes":42}
{"key":["研发","007"],"records":8,"valueBytes":168}
{"key":[null,"7"],"records":16,"valueBytes":336}
