package dev.chandler.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.chandler.core.kind.IssuesCredentials;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(it -> !it.contains("/test-classes/"))
          .importPackages("dev.chandler");

  private static final String BELOW_THE_FAMILIES = "api core manifests tofu";
  private static final String IMAGE =
      BELOW_THE_FAMILIES + " reconciler aws recipes addons databricks runtime sdk";

  /** For each module's root package, the others that it may use. */
  private static final Map<String, String> MAY_USE =
      ImmutableMap.<String, String>builder()
          .put("api", "")
          .put("core", "")
          .put("runtime", "")
          .put("manifests", "api core")
          .put("tofu", "api core manifests")
          .put("reconciler", "api core manifests")
          .put("aws", BELOW_THE_FAMILIES)
          .put("recipes", BELOW_THE_FAMILIES + " aws")
          .put("addons", BELOW_THE_FAMILIES + " aws")
          .put("databricks", BELOW_THE_FAMILIES + " aws")
          .put("sdk", "runtime")
          .put("sandbox", "runtime sdk")
          .put("operator", IMAGE)
          .put("install", IMAGE + " operator")
          .put("importers", IMAGE + " operator")
          .put("cli", IMAGE + " operator install importers sandbox")
          .put("packaging", IMAGE + " operator install cli")
          .put("bench", IMAGE + " operator install sandbox cli packaging")
          .buildOrThrow();

  @Test
  void eachModuleUsesOnlyThoseBelowIt() {
    assertThat(MAIN.stream().map(ArchitectureTest::moduleOf).distinct())
        .containsExactlyInAnyOrderElementsOf(MAY_USE.keySet());
    assertThat(
            MAIN.stream()
                .flatMap(it -> it.getDirectDependenciesFromSelf().stream())
                .filter(
                    it ->
                        it.getTargetClass()
                            .getBaseComponentType()
                            .getName()
                            .startsWith("dev.chandler.")))
        .filteredOn(
            it ->
                !Splitter.on(' ')
                    .splitToList(
                        moduleOf(it.getOriginClass())
                            + " "
                            + MAY_USE.get(moduleOf(it.getOriginClass())))
                    .contains(moduleOf(it.getTargetClass().getBaseComponentType())))
        .isEmpty();
  }

  private static String moduleOf(JavaClass type) {
    return Splitter.on('.').splitToList(type.getName()).get(2);
  }

  @ParameterizedTest
  @CsvSource({
    "software.amazon.., api core manifests tofu reconciler runtime sdk sandbox",
    "io.fabric8.., core tofu",
    "io.fabric8.kubernetes.client.dsl.., manifests reconciler",
    "com.databricks.., api core manifests tofu reconciler aws recipes addons operator cli",
    "picocli.., api core manifests tofu reconciler aws recipes addons databricks runtime sdk install importers"
  })
  void aLibraryStaysOutOfTheModulesThatMustNotKnowIt(String library, String modules) {
    noClasses()
        .that()
        .resideInAnyPackage(
            Splitter.on(' ')
                .splitToStream(modules)
                .map(it -> "dev.chandler." + it + "..")
                .toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource({
    "io.grpc.., tofu.relay",
    "org.eclipse.jgit.., tofu.source",
    "io.javaoperatorsdk.., operator..",
    "ch.qos.logback.., operator.log"
  })
  void aLibraryHasOneGateway(String library, String gateway) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.chandler." + gateway)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"core", "tofu", "reconciler"})
  void theSharedPathNamesNoKindAndNoArn(String module) throws IOException {
    var kinds = AllKinds.OFFLINE.stream().map(KindType::name).collect(joining("|"));

    assertThat(
            sourcesMatching(
                module,
                "\"(%1$s)\"|dev\\.chandler\\.api\\.(%1$s)(Spec)?[;.]|\"arn:|\"aws_"
                    .formatted(kinds)))
        .isEmpty();
  }

  @Test
  void theOperatorNamesAKindOfServiceOnlyToRegisterIt() throws IOException {
    var kinds =
        AllKinds.OFFLINE.stream()
            .filter(it -> it.isCloud() && !(it.logic() instanceof IssuesCredentials))
            .map(KindType::name)
            .collect(joining("|"));

    assertThat(
            sourcesMatching(
                "operator", "\"(%1$s)\"|dev\\.chandler\\.api\\.(%1$s)(Spec)?[;.]".formatted(kinds)))
        .containsExactly("AllKinds.java");
  }

  private static List<String> sourcesMatching(String module, String regex) throws IOException {
    var pattern = Pattern.compile(regex);
    try (var files = Files.walk(Rig.CHECKOUT.resolve(module + "/src/main/java"))) {
      return files
          .filter(Files::isRegularFile)
          .filter(it -> pattern.matcher(Rig.io(() -> Files.readString(it))).find())
          .map(it -> it.getFileName().toString())
          .toList();
    }
  }

  /**
   * Tests run the operator from the CLI's jars, so they prove the image only if it has the same
   * versions.
   */
  @Test
  void theImageHasTheLibrariesThatAreTestedAndNoToolOfDevelopment() {
    var image = List.of(Rig.CHECKOUT.resolve(".build/operator").toFile().list());

    assertThat(image)
        .contains("chandler-operator.jar")
        .noneMatch(
            it ->
                it.matches(
                    "(chandler-(cli|sandbox|install|importers|packaging|bench)|jib-|awaitility|junit|assertj).*"));
    assertThat(image)
        .filteredOn(it -> !it.startsWith("chandler-"))
        .isSubsetOf(Rig.CHECKOUT.resolve(".build/lib").toFile().list());
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.chandler.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(MAIN.stream().map(it -> it.getPackage()).distinct())
        .isNotEmpty()
        .allMatch(it -> it.isAnnotatedWith(NullMarked.class));
  }

  @Test
  void noClassIsACatchAll() {
    classes().should().haveNameNotMatching("(?i).*(util|helper).*").check(MAIN);
  }

  @Test
  void nothingSleeps() {
    noClasses()
        .should()
        .callMethodWhere(
            com.tngtech.archunit.base.DescribedPredicate.describe(
                "is a sleep", call -> call.getName().startsWith("sleep")))
        .check(MAIN);
  }

  /**
   * Only the code that starts a process reads the system's clock. It passes a clock to the rest.
   */
  @Test
  void theOperatorIsToldTheTime() {
    noClasses()
        .that()
        .resideInAnyPackage(
            Splitter.on(' ')
                .splitToStream(IMAGE + " operator")
                .map(it -> "dev.chandler." + it + "..")
                .toArray(String[]::new))
        .and()
        .resideOutsideOfPackages("..operator.command", "..sdk.run")
        .should()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(InstantSource.class, "system")
        .check(MAIN);
  }
}
