package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.cli.view.SpecsView;
import gpudyno.cli.view.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "specs",
        description = "Shows what the catalog claims, with sources.",
        footer = {"", "Examples:", "  gpudyno specs", "  gpudyno specs h100-sxm", "  gpudyno specs ml.g4dn.12xlarge"})
final class SpecsCommand implements Runnable {
    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "An accelerator or an instance type. Without one, all are listed.")
    private @Nullable String id;

    @Override
    public void run() {
        Catalog catalog = new Catalog();
        SpecsView view = new SpecsView(Terminal.out(), catalog);
        if (id == null) {
            view.printAll();
            return;
        }
        String name = id;
        catalog.findInstance(name)
                .ifPresentOrElse(
                        view::print,
                        () -> view.print(catalog.findAccelerator(name)
                                .orElseThrow(() -> catalog.unknown("accelerator or instance type", name))));
    }
}
