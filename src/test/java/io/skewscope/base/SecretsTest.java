package io.skewscope.base;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.base.text.Secrets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db_pass=a,b=c d                                       | db_pass=HIDDEN
            ssl.keyPassphrase=x                                   | ssl.keyPassphrase=HIDDEN
            -Dpwd=x                                               | -Dpwd=HIDDEN
            --password=x                                          | --password=HIDDEN
            fs.azure.account.key.shop.dfs.core.windows.net=x      | fs.azure.account.key.shop.dfs.core.windows.net=HIDDEN
            map.env=AWS_SECRET_ACCESS_KEY=w/J,a+r,LANG=C          | map.env=AWS_SECRET_ACCESS_KEY=HIDDEN,LANG=C
            java.opts=-Xmx1g -Ddb.password=x -Duser=me            | java.opts=-Xmx1g -Ddb.password=HIDDEN -Duser=me
            jaas=Plain required username="me" password="a b";     | jaas=Plain required username="me" password="HIDDEN";
            options={"user": "me", "apiKey": "x"}                 | options={"user": "me", "apiKey": "HIDDEN"}
            url=jdbc:oracle:thin:scott/ti@ger@db:1521:x           | url=jdbc:oracle:thin:scott/HIDDEN@db:1521:x
            url=jdbc:sqlserver://db;user=me;password=x;encrypt=1  | url=jdbc:sqlserver://db;user=me;password=HIDDEN;encrypt=1
            https://etl:p@ss@feed.example/a                       | https://etl:HIDDEN@feed.example/a
            s3a://AKIA:se/cret@bucket/a                           | s3a://AKIA:HIDDEN@bucket/a
            http://history.example/?user.name=me&code=x&limit=5   | http://history.example/?user.name=me&code=HIDDEN&limit=5
            mysql://app:2024/Summer@db/shop                       | mysql://app:HIDDEN@db/shop
            u=postgres://app:X@k/9z@db/a,redis://b:c@cache        | u=postgres://app:HIDDEN@db/a,redis://b:HIDDEN@cache
            bob:tiger@history:19888                               | bob:HIDDEN@history:19888
            http://history/x;jsessionid=8abc                      | http://history/x;jsessionid=HIDDEN
            -Ddb.password=x -Xmx1g                                | -Ddb.password=HIDDEN -Xmx1g
            load.py --token x -u me:y --verbose                   | load.py --token HIDDEN -u me:HIDDEN --verbose
            """)
    void aSecretIsHiddenAndTheRestIsKept(String word, String shown) {
        assertThat(Secrets.hidden(word)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mapreduce.map.output.key.class=org.apache.hadoop.io.Text",
                "mapreduce.partition.keypartitioner.options=-k1,1",
                "tokenizer=whitespace",
                "passes=3",
                "token.delimiter=,",
                "secretary=Ann",
                "--no-password in",
                "hadoop.security.credential.provider.path=jceks://hdfs/keys.jceks",
                "hdfs://namenode:8020/mail/a@b.example",
                "abfs://container@account.dfs.core.windows.net/a",
                "data/token=the/part-0"
            })
    void otherWordsStayAsTheyAre(String word) {
        assertThat(Secrets.hidden(word)).isEqualTo(word);
    }

    @Test
    void aFlagsValueIsHiddenInTheCommandAndInWhatTheProgramPrints() {
        List<String> words = List.of("in", "--password", "tiger", "out");
        assertThat(Secrets.hidden(words)).containsExactly("in", "--password", "HIDDEN", "out");
        assertThat(new Secrets(words).hideIn("Unknown: [tiger], not tigers"))
                .isEqualTo("Unknown: [HIDDEN], not tigers");
    }
}
