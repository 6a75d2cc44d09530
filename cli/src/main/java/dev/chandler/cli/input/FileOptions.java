package dev.chandler.cli.input;

import com.google.common.base.Joiner;
import dev.chandler.cli.links.LinkRule;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.FluxSubstitution;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.manifests.files.ManifestRule;
import dev.chandler.manifests.files.ManifestSet;
import dev.chandler.operator.charts.ChartRule;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.WiringRule;
import dev.chandler.recipes.BuiltInRule;
import dev.chandler.recipes.RecipeManifests;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code -f} flag. */
public final class FileOptions {
  /** Reads manifests with every check that the CLI has. */
  public static final ManifestReader READER = readerFor("");

  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "PATH",
      description =
          "A file, a folder of .yaml, .yml and .json files, or - for standard input. May be repeated.")
  List<Path> paths;

  @Option(
      names = {"-R", "--recursive"},
      description = "Reads the folders inside folders too.")
  boolean recursive;

  /** A reader that takes objects which name no namespace to be in this one. */
  static ManifestReader readerFor(String namespace) {
    return new ManifestReader(
        AllKinds.OFFLINE,
        List.of(
            new WiringRule(),
            new ChartRule(namespace),
            new BuiltInRule(RecipeManifests.RULE),
            FluxSubstitution.RULE,
            new LinkRule(AllKinds.OFFLINE, namespace)));
  }

  public ManifestSet read(NamespaceOption namespace) {
    return requireSome(readAllowingNone(namespace));
  }

  /** Reads with one more rule, which only the calling command has. */
  public ManifestSet read(NamespaceOption namespace, ManifestRule rule) {
    var reader = readerFor(namespace.given().orElse("")).with(rule);
    return requireSome(reader.read(paths, recursive, namespace.given()));
  }

  /** Reads sample objects, which are only tried against a policy module and never applied. */
  public ManifestSet readSamples() {
    return requireSome(READER.readSamples(paths, recursive));
  }

  private ManifestSet requireSome(ManifestSet input) {
    if (input.manifests().isEmpty() && input.errors().isEmpty()) {
      return new ManifestSet(
          List.of(),
          List.of(new InputError(Joiner.on(", ").join(paths), 0, "", "holds no objects")));
    }
    return input;
  }

  public ManifestSet readAllowingNone(NamespaceOption namespace) {
    return readerFor(namespace.given().orElse("")).read(paths, recursive, namespace.given());
  }

  /** Reads another path in the same way. */
  public ManifestSet readAlso(Path path, NamespaceOption namespace) {
    return READER.read(List.of(path), recursive, namespace.given());
  }
}
