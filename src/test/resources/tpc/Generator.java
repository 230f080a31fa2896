import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Takes a suite's name, a scale and a folder. Writes each table's rows to NAME.rows, and its schema to NAME.schema. */
public final class Generator {
    private Generator() {}

    public static void main(String[] arguments) throws IOException {
        double scale = Double.parseDouble(arguments[1]);
        Path folder = Path.of(arguments[2]);
        if (arguments[0].equals("tpch")) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                write(folder, table.getTableName(),
                    table.getColumns().stream().map(column -> column.getColumnName() + " " + type(column.getType())),
                    StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false).map(TpchEntity::toLine));
            }
            return;
        }
        for (Table table : Table.getBaseTables()) {
            Session session = Session.getDefaultSession().withScale(scale).withTable(table);
            write(folder, table.getName(),
                Stream.of(table.getColumns()).map(column -> column.getName() + " " + type(column.getType())),
                StreamSupport.stream(Results.constructResults(table, session).spliterator(), false).map(rows -> line(rows.get(0))));
        }
    }

    private static String line(List<String> cells) {
        return String.join("|", cells.stream().map(cell -> Objects.toString(cell, "")).toList());
    }

    private static String type(TpchColumnType type) {
        return type(type.getBase().name());
    }

    private static String type(ColumnType type) {
        return type(type.getBase().name());
    }

    private static String type(String base) {
        return switch (base) {
            case "IDENTIFIER" -> "bigint";
            case "INTEGER" -> "int";
            case "DATE" -> "date";
            case "DOUBLE", "DECIMAL" -> "decimal(15,2)";
            default -> "string";
        };
    }

    private static void write(Path folder, String table, Stream<String> columns, Stream<String> rows) throws IOException {
        Files.writeString(folder.resolve(table + ".schema"), String.join(", ", columns.toList()));
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(folder.resolve(table + ".rows")))) {
            rows.forEach(out::println);
        }
    }
}
