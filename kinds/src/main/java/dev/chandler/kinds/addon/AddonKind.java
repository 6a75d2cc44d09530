package dev.chandler.kinds.addon;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.chandler.api.Addon;
import dev.chandler.api.AddonSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Kind;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reading;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.kinds.helm.Chart;
import dev.chandler.kinds.helm.Mask;
import dev.chandler.kinds.helm.Release;
import dev.chandler.kinds.helm.ReleaseStep;
import dev.chandler.kinds.helm.RepairStep;
import dev.chandler.kinds.helm.Uninstall;
import dev.chandler.kinds.kubernetes.ObjectsStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A release with its namespace, role, RBAC and network policies, which all come before it. */
public final class AddonKind implements Kind<AddonSpec> {
  /** Monitoring is there if this is. */
  public static final Reference SERVICE_MONITORS =
      new Reference("CustomResourceDefinition", "servicemonitors.monitoring.coreos.com");

  private static final String ENABLED = "enabled";

  @Override
  public List<Reference> references(AddonSpec spec) {
    if (!spec.runs()) {
      return List.of();
    }
    var plan = new Layout("", spec);
    return Streams.concat(
            spec.dependsOn().stream().map(AddonKind::addon),
            Stream.of(plan.account()).filter(_ -> plan.needsAccount()),
            plan.credentials().stream(),
            spec.valuesFrom().stream().map(Values::reference),
            Stream.of(SERVICE_MONITORS)
                .filter(_ -> spec.monitoring() == null && !plan.paths().serviceMonitor().isEmpty()))
        .distinct()
        .toList();
  }

  @Override
  public List<Reference> watched(String name, AddonSpec spec) {
    var layout = new Layout(name, spec);
    return layout.holders().stream()
        .map(it -> new Reference("Identity", layout.namespace() + "/" + layout.identityOf(it)))
        .toList();
  }

  @Override
  public Optional<JsonNode> builtInPreset(String name) {
    return Catalog.entry(name).map(Catalog.Entry::defaults);
  }

  @Override
  public List<Reference> holds(AddonSpec spec) {
    return spec.runs() ? spec.dependsOn().stream().map(AddonKind::addon).toList() : List.of();
  }

  @Override
  public List<Problem> problems(AddonSpec spec) {
    return AddonRules.ofAnyPart(spec);
  }

  @Override
  public List<Problem> problems(String name, AddonSpec spec) {
    return AddonRules.ofWhole(name, spec);
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("helm");
  }

  @Override
  public Blueprint blueprint(AddonSpec spec, Context context) {
    var layout = new Layout(context.address().name(), spec);
    var known = new Outputs(Map.of("name", layout.place().toString(), ENABLED, spec.runs()));
    if (!spec.runs()) {
      return new Blueprint(Map.of(), known, withdrawal(layout), _ -> Optional.empty());
    }
    spec.dependsOn().forEach(it -> requireEnabled(it, context));
    var facts = new Facts(layout, context);
    var values = Values.of(layout, facts, context);
    var role = new RoleStep(layout, facts, Surroundings.identities(layout, facts));
    var stages =
        List.of(
            new Stage(
                "repair",
                _ ->
                    new RepairStep(
                        layout.name(),
                        layout.place(),
                        layout.ignoreDrift(),
                        new Mask(values.secrets()))),
            new Stage("claim", _ -> new ClaimStep(layout)),
            new Stage(
                "namespace", _ -> new NamespaceStep(layout, Surroundings.namespaceLabels(layout))),
            new Stage("role", _ -> role),
            new Stage(
                "kiam",
                made ->
                    new NamespaceStep(layout, Surroundings.permitted(layout, role.roles(made)))),
            new Stage("policies", _ -> objects(layout, Surroundings.policies(layout))),
            new Stage(
                ReleaseStep.STAGE,
                made -> new ReleaseStep(release(layout, values, role.roles(made), context))),
            new Stage("sync", _ -> new SyncStep(objects(layout, Surroundings.sync(layout)))));
    return new Blueprint(facts.save(), known, stages, _ -> Optional.empty());
  }

  /**
   * For a removal, which runs it backwards. It rests on no Secret and no value, so that an Addon
   * which could never be installed can still be deleted.
   */
  @Override
  public Optional<Blueprint> lastBlueprint(
      Ledger ledger, Class<AddonSpec> specType, Outputs edits, Map<Reference, Outputs> fresher) {
    return Kind.super
        .lastBlueprint(ledger, specType, edits.plus(new Outputs(Map.of(ENABLED, false))), fresher)
        .map(it -> new Blueprint(it.save(), it.known(), it.stages().reversed(), it.binding()));
  }

  /** The same stages with nothing in them: once the claim may be given up, last first. */
  private static List<Stage> withdrawal(Layout layout) {
    var nothing = objects(layout, List.of());
    var bare = new NamespaceStep(layout, Map.of());
    return List.of(
        new Stage("claim", _ -> new DependentsStep(layout.name())),
        new Stage("sync", _ -> nothing),
        new Stage(
            ReleaseStep.STAGE, _ -> new Uninstall(layout.name(), layout.place(), layout.flags())),
        new Stage("policies", _ -> nothing),
        new Stage("kiam", _ -> bare),
        new Stage("role", _ -> nothing),
        new Stage("namespace", _ -> bare));
  }

  private static Release release(Layout layout, Values values, List<Role> roles, Context context) {
    var source = requireNonNull(layout.spec().chart());
    var options = layout.flags().options();
    var credentials =
        layout
            .credentials()
            .map(
                it ->
                    Values.read(it, context)
                        .orElseThrow(
                            () -> Failure.awaiting("Waiting for " + it + ", which does not exist")))
            .orElse(Reading.ABSENT);
    var chart =
        new Chart(
            requireNonNull(source.repository()),
            requireNonNull(source.name()),
            requireNonNull(source.version()),
            credentials,
            Boolean.TRUE.equals(source.plainHttp()),
            Boolean.TRUE.equals(options.verify()),
            Boolean.TRUE.equals(options.dependencyUpdate()));
    return new Release(
        layout.name(),
        layout.place(),
        chart,
        values.with(roles).tree(),
        new Mask(values.secrets()),
        layout.flags(),
        layout.ignoreDrift(),
        Json.digest(layout.spec()).substring(0, 16),
        rendered -> Agreement.objection(layout, roles, rendered));
  }

  static ObjectsStep objects(Layout layout, List<ObjectNode> objects) {
    return new ObjectsStep(Addon.LABEL, layout.name(), objects);
  }

  private static void requireEnabled(String dependency, Context context) {
    if (!context.outputsOf(addon(dependency)).is(ENABLED)) {
      throw Failure.awaiting("Waiting for Addon " + dependency + ", which is not enabled");
    }
  }

  private static Reference addon(String name) {
    return new Reference("Addon", name);
  }

  /**
   * Any field that reaches the chart's values can change what the release holds, so its plan
   * judges.
   */
  @Override
  public DataRisks risks() {
    return DataRisks.NONE
        .and(
            Risk.DESTROYS,
            """
            preset enabled chart values valuesFrom imageTags valuePaths helm ignoreDrift monitoring account
            cluster serviceAccount role git namespace releaseName
            """)
        .and(
            Risk.NONE,
            "createNamespace namespaceLabels dependsOn rbac networkPolicies deletionPolicy adopt suspend");
  }
}
