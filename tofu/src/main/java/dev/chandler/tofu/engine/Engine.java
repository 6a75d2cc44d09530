package dev.chandler.tofu.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.Fence;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Confinement;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.ProviderInstaller;
import dev.chandler.tofu.ProviderPackage;
import dev.chandler.tofu.ProviderUse;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.ResourceReader;
import dev.chandler.tofu.SecretReference;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.relay.ProviderLauncher;
import dev.chandler.tofu.relay.Providers;
import dev.chandler.tofu.source.ProviderDownloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Plans and applies stacks with real OpenTofu, and providers that stay running. */
public final class Engine implements Planner, ResourceReader, ProviderInstaller, AutoCloseable {
  /**
   * How the engine is set up.
   *
   * @param tofu the program, which has {@code confine} beside it
   * @param folder where runs keep their files, which include unencrypted state; no other engine may
   *     use it
   * @param environment the variables from which the cloud's provider gets its credentials and proxy
   * @param planners how many plans run at once; they take CPU
   * @param appliers how many applies run at once; they mostly wait, and use about 90 MiB each.
   *     Drift checks use these workers too.
   */
  public record Settings(
      Path tofu,
      Path mirror,
      Path folder,
      Map<String, String> environment,
      int planners,
      int appliers,
      Deadlines deadlines) {
    public Settings in(Path other) {
      return new Settings(tofu, mirror, other, environment, planners, appliers, deadlines);
    }

    public Settings with(Map<String, String> variables) {
      return new Settings(tofu, mirror, folder, variables, planners, appliers, deadlines);
    }

    public Confinement confinement() throws IOException {
      return Confinement.by(tofu.resolveSibling("confine"));
    }
  }

  private final TofuRun.Shared shared;
  private final Path home;
  private final SecretReference.Source secrets;
  private final ProviderDownloads downloads;
  private boolean initialised;

  public Engine(Settings settings, InstantSource clock) throws IOException {
    this(settings, Fence.NONE, SecretReference.Source.NONE, clock);
  }

  /**
   * Starts neither OpenTofu nor a provider until the first plan. The Fence is checked before every
   * call to a provider.
   */
  public Engine(Settings settings, Fence fence, SecretReference.Source secrets, InstantSource clock)
      throws IOException {
    this.secrets = secrets;
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    var folder = settings.folder().toAbsolutePath();
    var runs =
        new RunFolder.Root(
            Files.createDirectories(folder.resolve("runs"), ownerOnly),
            ConcurrentHashMap.newKeySet());
    home = Files.createDirectories(folder.resolve("home"), ownerOnly);
    downloads = new ProviderDownloads(folder.resolve("providers"), secrets::read);
    var confinement = settings.confinement();
    var providers =
        new Providers(
            new ProviderLauncher(settings.mirror(), downloads, settings.environment(), confinement),
            fence,
            clock);
    shared =
        new TofuRun.Shared(
            new Tofu(settings.tofu(), home, confinement),
            new Backend(),
            providers,
            new WorkerPools(settings.planners(), settings.appliers()),
            new DriftBaselines(),
            runs,
            settings.deadlines());
  }

  /**
   * Runs {@code tofu init}, once for all runs. Runs take the backend's address from their
   * environment and attach to running providers, so they can share the initialised folder and never
   * write to it.
   */
  private synchronized void initialiseOnce() throws IOException {
    if (initialised) {
      return;
    }
    MoreFiles.deleteDirectoryContents(home, RecursiveDeleteOption.ALLOW_INSECURE);
    Backend.declareIn(home);
    var access = shared.backend().open(new RunState(TofuState.EMPTY, _ -> {}));
    try {
      var result =
          shared
              .tofu()
              .run(
                  home, access.environment(), Deadlines.USUAL.plan(), _ -> {}, "init", "-no-color");
      if (result.exitCode() != 0) {
        throw new IOException("tofu init failed: " + result.output());
      }
      initialised = true;
    } finally {
      access.revoke().run();
    }
  }

  @Override
  public Plan plan(Stack unresolved, Goal goal, StepContext context, CloudRules rules) {
    var stack = unresolved.resolved(secrets);
    try {
      initialiseOnce();
    } catch (IOException e) {
      throw TofuRun.cannotRun(e);
    }
    Supplier<Plan> planning = () -> TofuRun.plan(shared, stack, goal, context, rules);
    if (!context.routine()) {
      return shared.lanes().plan(context.tenant(), planning);
    }
    return goal == Goal.PRESENT
            && !ForeignAttachments.mayChange(context)
            && isAsLastPlanned(stack, context)
        ? Plan.nothing(
            TofuState.of(context.stored(StackStep.STATE).orElseThrow())
                .outputs()
                .plus(ForeignAttachments.outputs(context)))
        : shared.lanes().check(context.tenant(), planning);
  }

  @Override
  public JsonNode attributes(StepContext context, String address) {
    return attributesIn(context.stored(StackStep.STATE).orElse("{}")).apply(address);
  }

  private boolean isAsLastPlanned(Stack stack, StepContext context) {
    return shared
        .baselines()
        .of(stack, context)
        .filter(
            it ->
                shared
                    .lanes()
                    .read(
                        context.tenant(),
                        () -> shared.providers().repeat(it, shared.deadlines().plan())))
        .isPresent();
  }

  /** Reads a resource without taking a worker, since the caller is a run that already has one. */
  @Override
  public Optional<JsonNode> find(Provider provider, String type, String id, CloudRules rules) {
    var stack = new Stack(provider, List.of(new Resource(type, "found", Block.EMPTY)), Map.of());
    try {
      initialiseOnce();
      return new TrialImport(shared, stack, rules).find(id);
    } catch (IOException e) {
      throw TofuRun.cannotRun(e);
    }
  }

  /** The values that the resources in a stored state have for one attribute. */
  public static List<String> valuesIn(String state, String attribute) {
    return TofuState.of(state).valuesOf(attribute);
  }

  /**
   * Whether a run recorded that it was about to create a resource, and has not recorded the result.
   */
  public static boolean hasUnfinishedCreate(LedgerEntry entry) {
    return entry.stored().keySet().stream()
        .anyMatch(it -> it.contains("/" + OwnershipResolver.CREATING));
  }

  /** The provider blocks that a stored state needs, given how to find one by source and alias. */
  public static List<ProviderUse> providersIn(
      String state, BiFunction<String, String, Provider> find) {
    return TofuState.of(state).providers().stream()
        .map(it -> new ProviderUse(find.apply(it.source(), it.alias()), it.alias(), ""))
        .toList();
  }

  @Override
  public void install(ProviderPackage wanted) {
    var _ = downloads.program(wanted);
  }

  /** The attributes that a stored state has at each address. */
  public static Function<String, JsonNode> attributesIn(String state) {
    return TofuState.of(state)::attributes;
  }

  @Override
  public void close() throws IOException {
    try (var _ = shared.backend();
        var _ = shared.providers()) {
      shared.tofu().close();
    }
  }
}
