package dev.chandler.cli.input;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.chandler.cli.links.LinkRule;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.manifests.document.DocumentSource;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.FileSource;
import dev.chandler.manifests.files.FluxSubstitution;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.manifests.files.ManifestRule;
import dev.chandler.manifests.files.ManifestSet;
import dev.chandler.manifests.kustomize.Kustomization;
import dev.chandler.manifests.kustomize.KustomizationFile;
import dev.chandler.manifests.kustomize.Kustomize;
import dev.chandler.manifests.names.AbsentName;
import dev.chandler.manifests.names.DeclaredNames;
import dev.chandler.operator.charts.ChartRule;
import dev.chandler.operator.command.PinnedTools;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodNames;
import dev.chandler.operator.wiring.WiringRule;
import dev.chandler.recipes.BuiltInRule;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.runtime.text.Printable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags {@code -f} and {@code -k}. */
public final class FileOptions {
  /** Reads manifests with every check that the CLI has. */
  public static final ManifestReader READER = readerFor("");

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      description =
          "A file, a folder of .yaml, .yml and .json files, or - for standard input. May be repeated.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = {"-k", "--kustomize"},
      paramLabel = "DIR",
      description = "A folder with a kustomization, in place of -f or beside it. May be repeated.")
  List<Path> kustomizations = new ArrayList<>();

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

  /** Reads the input, and warns of each name that a renaming has left behind. */
  public ManifestSet read(NamespaceOption namespace) {
    var input = readWithoutWarning(namespace);
    leftBehind(input, namespace).forEach(this::warn);
    return requireSome(input);
  }

  /** Reads input that may be empty, for a command that shows its {@link #warningsOf} itself. */
  public ManifestSet readWithoutWarning(NamespaceOption namespace) {
    return readerFor(namespace.given().orElse("")).read(sources(), namespace.given());
  }

  /** Reads with one more rule, for a command that reports the {@link #absentNames} itself. */
  public ManifestSet readWithoutWarning(NamespaceOption namespace, ManifestRule rule) {
    var reader = readerFor(namespace.given().orElse("")).with(rule);
    return requireSome(reader.read(sources(), namespace.given()));
  }

  /** Reads sample objects, which are only tried against a policy module and never applied. */
  public ManifestSet readSamples() {
    return requireSome(READER.readSamples(sources()));
  }

  /**
   * Reads the input as it was at an earlier time, which is empty if there is no path. A wrong path
   * is refused, since to go on without its objects would hide every deletion.
   */
  public BaseInput readBase(@Nullable Path path, NamespaceOption namespace) {
    if (path == null) {
      return new BaseInput(new ManifestSet(List.of(), List.of()), namespace.given());
    }
    var source = earlier(path);
    var input = READER.read(List.of(source), namespace.given());
    var isWrong =
        !Files.exists(path)
            || (source instanceof Kustomization && KustomizationFile.in(path).isEmpty());
    if (isWrong && !input.errors().isEmpty()) {
      throw ManifestSet.failure(input.errors());
    }
    return new BaseInput(input, namespace.given());
  }

  /** Reads sample objects as they were at an earlier time. */
  public ManifestSet readOtherSamples(Path path) {
    return READER.readSamples(List.of(earlier(path)));
  }

  /** Finds none in input that has errors, since a broken file may have the object. */
  public static List<AbsentName> absentNames(ManifestSet input, NamespaceOption namespace) {
    var manifests = input.errors().isEmpty() ? input.manifests() : List.<Manifest>of();
    var declared = new DeclaredNames(AllKinds.OFFLINE, manifests, namespace.given().orElse(""));
    return manifests.stream()
        .flatMap(it -> Stream.of(declared.checkSpec(it), PodNames.check(it, declared)))
        .flatMap(List::stream)
        .toList();
  }

  /** Such a name may be that of another environment's object. */
  private static Stream<String> leftBehind(ManifestSet input, NamespaceOption namespace) {
    return absentNames(input, namespace).stream()
        .filter(AbsentName::wasRenamed)
        .map(it -> it.warning().toString());
  }

  /** The names that a renaming has left behind, and the input's own warnings. */
  public static List<String> warningsOf(ManifestSet input, NamespaceOption namespace) {
    var others = input.warnings().stream().map(InputError::toString);
    return Stream.concat(leftBehind(input, namespace), others).toList();
  }

  public void warn(String warning) {
    command.commandLine().getErr().println("warning: " + Printable.line(warning));
  }

  private List<DocumentSource> sources() {
    if (paths.isEmpty() && kustomizations.isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "Missing required option: '--filename=PATH' or '--kustomize=DIR'");
    }
    return Stream.<DocumentSource>concat(
            Stream.of(new FileSource(paths, recursive)),
            kustomizations.stream().map(FileOptions::kustomization))
        .toList();
  }

  /**
   * The earlier input says by itself whether it is a kustomization, since the change may be the
   * move to kustomize. Under {@code -k}, a folder of other folders is most likely the wrong one,
   * and to read it as empty would hide every deletion.
   */
  private DocumentSource earlier(Path path) {
    var files = new FileSource(List.of(path), recursive);
    return KustomizationFile.in(path).isPresent() || (paths.isEmpty() && files.skipsAll())
        ? kustomization(path)
        : files;
  }

  private static Kustomization kustomization(Path folder) {
    var searchPath = Strings.nullToEmpty(System.getenv("PATH"));
    return new Kustomization(
        folder, Kustomize.find(PinnedTools.ifInstalled("kubectl"), searchPath));
  }

  /** Gives input that has no objects an error. */
  public ManifestSet requireSome(ManifestSet input) {
    if (input.manifests().isEmpty() && input.errors().isEmpty()) {
      var named = Joiner.on(", ").join(Iterables.concat(paths, kustomizations));
      return new ManifestSet(List.of(), List.of(new InputError(named, 0, "", "holds no objects")));
    }
    return input;
  }
}
