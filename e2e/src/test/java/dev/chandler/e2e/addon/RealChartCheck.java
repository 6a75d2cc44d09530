package dev.chandler.e2e.addon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.addons.BuiltInPresets;
import dev.chandler.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code ./dev check-addon}. It needs a real chart, and so is no part of the suite. */
class RealChartCheck {
  @Test
  void thePresetFitsTheChart() throws IOException {
    var preset = System.getProperty("chandler.preset");
    assertThat(BuiltInPresets.entries()).map(BuiltInPresets.Entry::name).contains(preset);
    try (var charts = new Repository("");
        var rig = new Rig().up("--addons")) {
      var lines =
          new PresetCheck(rig, charts, preset, Path.of(System.getProperty("chandler.chart"))).run();

      Files.write(Path.of(System.getProperty("chandler.findings")), lines);
      assertThat(lines).noneMatch(it -> it.startsWith("FAIL"));
    }
  }
}
