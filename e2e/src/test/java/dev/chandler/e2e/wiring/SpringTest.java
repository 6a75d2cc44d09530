package dev.chandler.e2e.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.aws.CaCertificates;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spring Boot 3.5 with Spring Cloud Bindings 2.0.4, given nothing but what a wired pod has. */
class SpringTest {
  private static final String APP = "e2e/src/test/spring";

  @ParameterizedTest
  @CsvSource({"postgres, '', verify-full", "mysql, 'engineVersion: \"8.4\"', VERIFY_IDENTITY"})
  @ResourceLock(APP)
  void connectsToACacheAndADatabaseAndChecksTheCertificate(
      String engine, String fields, String mode, Team team, @TempDir Path folder) throws Exception {
    team.declare("Cache", "carts", "{}");
    team.declare("Database", "db", "{engine: %s, %s}".formatted(engine, fields));
    team.deploy("app", "cache/carts, orders=database/db", 0);
    team.rig().run("", List.of("./dev", "mvn", "--quiet", "--file", APP, "package")).ok();
    team.awaitReady("Cache", "carts");
    team.awaitReady("Database", "db");
    // It stands in for the JDK's own list, which has the authority of ElastiCache.
    var roots =
        Files.write(
            folder.resolve("roots.p12"),
            new CaCertificates(team.secret("carts-cache").get("ca.crt")).pkcs12());

    var said =
        team.chandler(
                "",
                "run",
                "deployment/app",
                "--",
                Rig.TOOLS.resolve("lib/jvm/bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djavax.net.ssl.trustStore=" + roots,
                "-jar",
                APP + "/target/app.jar")
            .ok();

    assertThat(said).contains("redis: PONG", "r2dbc: 1", "jdbc: 1");
    assertThat(said.lines().filter(it -> it.startsWith("url: ")))
        .hasSize(2)
        .allSatisfy(it -> assertThat(it).containsIgnoringCase(mode));
  }
}
