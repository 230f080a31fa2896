package io.skewscope.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which keys the recorder hides, asked of Spark's own plans without running them. */
class HiddenColumnsIT {
    private static RealSpark spark;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        spark = new RealSpark(home, "spark.sql.autoBroadcastJoinThreshold=-1");
        spark.sql(
                "CREATE TABLE people (id INT, email STRING, city STRING, api_token STRING, home STRUCT<phone: STRING, zip: INT>) USING parquet");
        spark.sql("CREATE TABLE calls (caller STRING, town STRING) USING parquet");
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            email      | SELECT * FROM people DISTRIBUTE BY email, city                                       | true false
            EMAIL      | SELECT md5(upper(email)) AS digest, id FROM people DISTRIBUTE BY digest, id          | true false
            home.phone | SELECT to_json(home) AS json, city FROM people DISTRIBUTE BY json, city              | true false
            email      | SELECT caller, town FROM calls JOIN people ON caller = email DISTRIBUTE BY caller, town | true false
            email      | SELECT * FROM (SELECT caller, town FROM calls UNION ALL SELECT email, city FROM people) DISTRIBUTE BY caller, town | true false
            emial      | SELECT * FROM people DISTRIBUTE BY email, city                                       | true true
            *          | SELECT * FROM people DISTRIBUTE BY id                                                | true
            city       | SELECT * FROM people DISTRIBUTE BY api_token, id                                     | true false
            """)
    void aKeyIsHiddenIfItMayHoldAHiddenValue(String hide, String query, String hidden) {
        spark.sql("SET spark.skewscope.hide=" + hide);
        assertThat(spark.hiddenKeys(query)).containsExactly(hidden.split(" ", -1));
    }
}
