package gpudyno.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import gpudyno.Logs;
import gpudyno.MockRuns;
import gpudyno.probe.Profile;
import gpudyno.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The pages in headless Chromium. Runs with {@code -Dchromedriver=PATH}. */
@EnabledIfSystemProperty(named = "chromedriver", matches = ".+")
class BrowserTest {
    private static final int DESKTOP = 1280;
    private static final int PHONE = 375;

    /** For each chart: its plot, the texts in its drawing, and how many shapes there have a colour of the data. */
    private static final String DRAWINGS = """
            [...document.querySelectorAll('.plot')].map(plot => ({
              title: plot.previousElementSibling.textContent,
              plot: JSON.parse(plot.dataset.plot),
              mock: plot.dataset.mock ?? '',
              texts: [...plot.querySelectorAll('svg text')].map(text => text.textContent),
              broken: /NaN|undefined/.test(plot.querySelector('svg').innerHTML),
              marks: plot.querySelectorAll('path[fill*=colour], path[stroke*=colour], path[fill*=fail], path[fill^=rgb]').length
            }))""";

    private static Browser browser;

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() {
        browser = new Browser(System.getProperty("chromedriver"));
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    static Stream<List<Result>> inputs() {
        return Stream.of(
                List.of(Pages.FULL),
                List.of(Pages.measured(), Pages.NEURON, Pages.hostOnly()),
                List.of(Logs.read(Logs.P2P, Logs.TOPOLOGY)),
                List.of(MockRuns.quick("3xt4", 1, "corrupt:2")),
                Pages.fleet(9));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("inputs")
    void everyChartIsDrawnWithItsUnitsAndWithoutErrorsOrRequests(List<Result> results) throws IOException {
        Path page = open(results, DESKTOP);
        assertThat(browser.evaluate(DRAWINGS)).isNotEmpty().allSatisfy(drawing -> {
            JsonNode plot = drawing.get("plot");
            List<String> labels = Stream.of(
                            plot.at("/axis/name"),
                            plot.at("/x/name"),
                            plot.at("/y/name"),
                            plot.path("unit"),
                            drawing.get("mock"))
                    .map(JsonNode::asText)
                    .toList();
            String title = drawing.get("title").asText();
            assertThat(drawing.get("texts").toString()).as(title).contains(labels);
            assertThat(drawing.get("broken").asBoolean()).as(title).isFalse();
            assertThat(drawing.get("marks").asInt())
                    .as(title)
                    .isGreaterThanOrEqualTo(marks(plot))
                    .isPositive();
        });
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests()).containsExactly(page.toUri().toString());
    }

    /** The dots, cells, edges and series that must each have a shape. */
    private static int marks(JsonNode plot) {
        return plot.findValues("dots").stream().mapToInt(JsonNode::size).sum()
                + plot.findValues("value").size()
                + plot.path("series").size()
                + (int) plot.path("edges")
                        .valueStream()
                        .filter(edge -> !edge.get("mark").asText().equals("thick"))
                        .count();
    }

    @Test
    void aDotLiesWhereItsAxisSays() throws IOException {
        open(List.of(Pages.measured()), DESKTOP);
        JsonNode centres = browser.evaluate("""
                (plot => [...[...plot.querySelectorAll('text')].filter(text => ['0', '100'].includes(text.textContent)),
                    plot.querySelector('path[stroke*=colour]')]
                  .map(shape => shape.getBoundingClientRect()).map(box => box.x + box.width / 2))
                (document.querySelector('.plot'))""");
        double zero = centres.get(0).asDouble();
        assertThat((centres.get(2).asDouble() - zero) / (centres.get(1).asDouble() - zero))
                .isCloseTo(4636.26 / 4800, within(0.005));
    }

    @Test
    void aCeilingIsDrawnWhereItsAxisSays() throws IOException {
        open(List.of(MockRuns.quick("inf2.xlarge", 1)), DESKTOP);
        JsonNode centres = browser.evaluate("""
                (plot => [...[...plot.querySelectorAll('text')].filter(text => ['0', '100'].includes(text.textContent)),
                          [...plot.querySelectorAll('path[fill*=text]')].find(shape => shape.getBBox().height < 4)]
                    .map(shape => shape.getBoundingClientRect()).map(box => box.x + box.width / 2))
                (document.querySelector('.plot'))""");
        double zero = centres.get(0).asDouble();
        assertThat((centres.get(2).asDouble() - zero) / (centres.get(1).asDouble() - zero))
                .isCloseTo(544.0 / 820, within(0.005));
    }

    @Test
    void markupIsShownAsTextInChartsAndTooltips() throws IOException {
        Path page = open(List.of(Pages.fullOfMarkup()), 2 * DESKTOP);
        assertThat(browser.driver.findElement(By.tagName("h1")).getText()).isEqualTo(Pages.MARKUP);
        assertThat(browser.evaluate(DRAWINGS).findValues("texts").stream().flatMap(JsonNode::valueStream))
                .anyMatch(text -> text.asText().equals(Pages.MARKUP));

        assertThat(tooltipAt(By.cssSelector("#ranges path[stroke*=colour]"))).contains(Pages.MARKUP);

        assertThat(browser.evaluate("document.querySelectorAll('img, #in').length")
                        .asInt())
                .isZero();
        assertThat(browser.driver.getTitle()).contains(Pages.MARKUP);
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests()).containsExactly(page.toUri().toString());
    }

    @Test
    void pointingAtACurveTellsItsFigures() throws IOException {

        open(List.of(MockRuns.run("2xt4", Profile.FULL, 1)), DESKTOP);
        assertThat(tooltipAt(By.cssSelector("#sizes .plot"))).containsPattern("median: \\d+.*\nworst: \\d+");
        assertThat(browser.console()).isEmpty();
    }

    @Test
    void theLogsWouldShowAnErrorAndARequest() throws IOException {
        browser.open(
                Files.writeString(folder.resolve("bad.html"), "<img src=absent.png><script>boom()</script>"), DESKTOP);
        assertThat(browser.console()).anyMatch(line -> line.contains("boom"));
        assertThat(browser.requests()).anyMatch(address -> address.endsWith("absent.png"));
    }

    @Test
    void onAPhoneNothingSticksOutAndChartsKeepTheirSize() throws IOException {
        open(List.of(MockRuns.quick("2xt4", 1), Pages.fullOfMarkup()), PHONE);
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(PHONE);
        assertThat(browser.evaluate(
                        "[...document.querySelectorAll('.plot svg')].map(svg => svg.viewBox.baseVal.width)"))
                .isNotEmpty()
                .allMatch(width -> width.asInt() > 300 && width.asInt() < PHONE);
    }

    @Test
    void chartsFollowADarkThemeButPrintDarkOnWhite() throws IOException {
        open(List.of(Pages.measured()), DESKTOP);
        String ink = "getComputedStyle(document.querySelector('svg text[fill*=text]')).fill.match(/\\d+/)[0]";
        assertThat(browser.evaluate(ink).asInt()).isLessThan(64);
        browser.emulate("screen", "dark");
        assertThat(browser.evaluate(ink).asInt()).isGreaterThan(192);
        browser.emulate("print", "dark");
        assertThat(browser.evaluate(ink).asInt()).isLessThan(64);

        String width = "document.querySelector('.plot svg').viewBox.baseVal.width";
        browser.driver.executeScript("addEventListener('beforeprint', () => { window.onPaper = " + width + "; })");
        browser.driver.executeCdpCommand("Page.printToPDF", Map.of("pageRanges", "1"));
        assertThat(browser.evaluate("window.onPaper").asInt()).isBetween(300, 400);
        assertThat(browser.evaluate(width).asInt()).isGreaterThan(500);
        assertThat(browser.console()).isEmpty();
    }

    private static String tooltipAt(By target) {
        WebElement element = browser.driver.findElement(target);
        browser.driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
        new Actions(browser.driver).moveToElement(element).perform();
        browser.driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
        return browser.driver.findElement(By.className("tip")).getDomProperty("textContent");
    }

    private Path open(List<Result> results, int width) throws IOException {
        Path page = Files.writeString(
                folder.resolve("report.html"), Pages.report(results).html());
        browser.open(page, width);
        return page;
    }
}
