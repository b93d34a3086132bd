package gpudyno.cli.view;

import gpudyno.result.Device;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A table with a row and a column for each device. */
final class Matrix {
    private Matrix() {}

    static void print(Terminal terminal, List<Device> devices, BiFunction<Integer, Integer, String> cell) {
        List<Integer> indices = devices.stream().map(Device::index).toList();
        Table table = new Table(
                "R".repeat(indices.size() + 1),
                Stream.concat(Stream.of("GPU"), indices.stream().map(String::valueOf))
                        .toList());
        for (int from : indices) {
            table.add(Stream.concat(
                            Stream.of(String.valueOf(from)),
                            indices.stream().map(to -> to == from ? "-" : cell.apply(from, to)))
                    .toList());
        }
        table.print(terminal);
    }
}
