package dev.chandler.databricks.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.chandler.api.CatalogSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RolePermissions;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Tags;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.bucket.BucketPermissions;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HasAccessLists;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.PinsObjects;
import dev.chandler.databricks.AwsResourcesStep;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.Storage;
import dev.chandler.databricks.lakehouse.LakehouseOutputs;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Catalog kind. Chandler remains the owner of everything that it creates here, so no step has
 * to wait for a permission that a transfer of ownership took away.
 */
public record CatalogKind(AwsGateways gateways, Databricks databricks)
    implements AwsKind<CatalogSpec>,
        PinsObjects<CatalogSpec>,
        HasAccessLists<CatalogSpec>,
        HasPassword<CatalogSpec>,
        Exercisable<CatalogSpec> {
  public static final SecretKeys KEYS =
      SecretKeys.of(
          "host catalog bucket aws_region type provider uri client-id client-secret endpoint");

  private static final int MAX_NAME_LENGTH = 63;

  /**
   * The privileges that can be granted on a schema and its contents. They can all be granted on a
   * catalog too.
   */
  private static final List<String> PRIVILEGES =
      List.of(
          "ALL_PRIVILEGES",
          "APPLY_TAG",
          "CREATE_FUNCTION",
          "CREATE_MATERIALIZED_VIEW",
          "CREATE_MODEL",
          "CREATE_TABLE",
          "CREATE_VOLUME",
          "EXECUTE",
          "EXTERNAL_USE_SCHEMA",
          "MANAGE",
          "MODIFY",
          "READ_VOLUME",
          "REFRESH",
          "SELECT",
          "USE_SCHEMA",
          "WRITE_VOLUME");

  private static final List<String> OF_A_CATALOG =
      List.of("BROWSE", "CREATE_SCHEMA", "USE_CATALOG");

  @Override
  public List<Reference> references(CatalogSpec spec) {
    return List.of(CloudAccount.of(spec), lakehouse(spec));
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new BucketPermissions(), new RolePermissions());
  }

  @Override
  public List<Reference> pinned(CatalogSpec spec) {
    return List.of(lakehouse(spec));
  }

  @Override
  public List<Problem> problems(CatalogSpec spec) {
    var rules = new SpecRules(spec, BucketKind.OVERRIDES, KEYS);
    rules.refuseIf(
        spec.properties().containsKey(Tags.OWNER),
        "spec.properties",
        Tags.OWNER + " is Chandler's own");
    BucketKind.checkObjectLock(rules, spec, spec.versioning());
    var period = spec.rotationPeriod();
    rules.refuseIf(
        period != null && period.compareTo(CatalogLogin.LONGEST_PERIOD) > 0,
        "spec.rotateEvery",
        "must be at most 365d, since an OAuth secret expires");
    rules.refuseIf(
        period != null && spec.login() == CatalogSpec.Login.None,
        "spec.rotateEvery",
        "there is no login to rotate");
    var schemas = Lists.transform(spec.schemas(), CatalogSpec.Schema::name);
    for (int i = 0; i < schemas.size(); i++) {
      var field = Problem.item("spec.schemas", i) + ".name";
      rules.refuseIf(schemas.indexOf(schemas.get(i)) < i, field, "is listed twice");
      rules.refuseIf(schemas.get(i).equals("information_schema"), field, "is Databricks' own");
    }
    for (int i = 0; i < spec.grants().size(); i++) {
      var grant = spec.grants().get(i);
      var field = Problem.item("spec.grants", i);
      Principals.fault(grant.principal()).ifPresent(why -> rules.refuse(field + ".principal", why));
      rules.refuseIf(
          grant.schema() != null && !schemas.contains(grant.schema()),
          field + ".schema",
          "is not among spec.schemas");
      var valid =
          Stream.concat(
                  PRIVILEGES.stream(), OF_A_CATALOG.stream().filter(_ -> grant.schema() == null))
              .toList();
      grant
          .privileges()
          .forEach(
              it ->
                  rules.refuseIf(
                      !valid.contains(it),
                      field + ".privileges",
                      "\"" + it + "\" cannot be granted here" + Spelling.advice(it, valid)));
    }
    return rules.problems();
  }

  @Override
  public Optional<PasswordRules> passwordRules(CatalogSpec spec) {
    return Optional.of(CatalogLogin.rules(spec));
  }

  @Override
  public boolean usesPassword(CatalogSpec spec, LedgerEntry entry) {
    return levelOf(spec, entry) != CatalogSpec.Login.None;
  }

  private static CatalogSpec.Login levelOf(CatalogSpec spec, LedgerEntry entry) {
    return requireNonNullElse(
        spec.login(), CatalogLogin.byDefault(entry.saved(), entry.proven() != null));
  }

  @Override
  public Optional<String> rotationRefusal(String name, CatalogSpec spec, String ready) {
    return Optional.of(name + " has no login").filter(_ -> spec.login() == CatalogSpec.Login.None);
  }

  @Override
  public Set<String> savedStatusFields() {
    return Set.of(CatalogLogin.LEVEL);
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy", "overrides");
  }

  @Override
  public Blueprint blueprint(CatalogSpec spec, BlueprintContext context) {
    var place = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    Storage.requireCommercial(place);
    var derived = requireNonNull(place.save().get("name"));
    // In SQL a name with a hyphen needs backticks.
    var name = requireNonNullElse(spec.name(), derived.replace('-', '_'));
    var lakehouse = context.outputsOf(lakehouse(spec)).as(LakehouseOutputs.class);
    var parts =
        new CatalogParts(
            spec,
            name,
            new Storage(place.at(place.region(), derived)),
            lakehouse.login(),
            requireNonNullElse(lakehouse.host(), DatabricksSession.hostOf(Storage.UNKNOWN)),
            databricks);
    var byDefault = CatalogLogin.byDefault(context.saved(), !context.proven().values().isEmpty());
    var level = requireNonNullElse(spec.login(), byDefault);
    var password = level == CatalogSpec.Login.None ? null : context.password();
    var save = new TreeMap<>(place.save());
    save.put(CatalogLogin.LEVEL, byDefault.name());
    var known =
        place
            .at(place.region(), name)
            .outputs()
            .plus(
                new Outputs(
                    Map.of("lakehouse", spec.lakehouse(), CatalogLogin.LEVEL, level.name())));
    checkStays(known, context.proven());
    var stages =
        lakehouse.host() == null
            ? List.of(
                new Stage("aws", made -> aws(parts, made)),
                new Stage("catalog", _ -> new PlannedCatalogStep(parts, password != null)))
            : List.of(
                new Stage("credential", _ -> new CredentialStep(parts)),
                new Stage("aws", made -> aws(parts, context.proven().plus(made))),
                new Stage("location", _ -> new LocationStep(parts)),
                new Stage("catalog", _ -> new CatalogStep(parts)),
                // The login comes after every stage that may be held, so that a held edit writes
                // nothing, and maintenance can still lower the level.
                new Stage(PrincipalStep.STAGE, _ -> new PrincipalStep(parts, level)),
                new Stage(
                    "entitlement", made -> new EntitlementStep(parts, principal(made, level))),
                new Stage(
                    "grants",
                    made -> new GrantsStep(parts, ownGrant(principal(made, level), level))),
                new Stage(
                    "login",
                    made -> new ClientSecretStep(parts, principal(made, level), password)));
    return new Blueprint(save, known, stages, outputs -> Optional.of(binding(parts, outputs)));
  }

  /**
   * A plan builds its steps from the last outputs, which may be those of a login that is being
   * turned off.
   */
  private static PrincipalStep.Found principal(Outputs made, CatalogSpec.Login level) {
    return (level == CatalogSpec.Login.None ? Outputs.NONE : made).as(PrincipalStep.Found.class);
  }

  private static CatalogSpec.@Nullable Grant ownGrant(
      PrincipalStep.Found principal, CatalogSpec.Login level) {
    var clientId = principal.clientId();
    return clientId == null
        ? null
        : new CatalogSpec.Grant(
            clientId, CatalogLogin.privileges(level).stream().sorted().toList(), null);
  }

  /**
   * Refuses a change of name or Lakehouse. Either would mean a different catalog, and would leave
   * this catalog's tables behind.
   */
  private static void checkStays(Outputs wanted, Outputs proven) {
    for (var field : List.of("name", "lakehouse")) {
      if (proven.text(field).isPresent() && !proven.text(field).equals(wanted.text(field))) {
        throw Failure.invalid(
            "spec." + field,
            "this object's state holds " + proven.text(field).orElseThrow(),
            "Undo the edit, or give the object another name.");
      }
    }
  }

  private static AwsResourcesStep aws(CatalogParts parts, Outputs made) {
    var spec = parts.spec();
    var place = parts.storage().place();
    var overrides =
        spec.overrides() == null
            ? JsonNodeFactory.instance.objectNode()
            : spec.overrides().deepCopy();
    var forced = spec.forceDestroy() || overrides.path("force_destroy").asBoolean();
    var resources =
        new ArrayList<>(
            BucketKind.resources(
                "this",
                place,
                spec.versioning(),
                overrides.put("force_destroy", forced),
                List.of()));
    resources.addAll(parts.storage().roleResources("this", made, List.of()));
    return new AwsResourcesStep(
        place, new Stack(place.account().provider(), resources, Map.of()), List.of(place), forced);
  }

  private static Binding binding(CatalogParts parts, Outputs outputs) {
    var storage = parts.storage();
    var files =
        new LinkedHashMap<String, @Nullable String>(
            Map.of(
                "host",
                parts.host(),
                "catalog",
                parts.name(),
                "bucket",
                storage.name(),
                "aws_region",
                storage.place().region(),
                "type",
                "databricks",
                "provider",
                "databricks",
                "uri",
                parts.host()));
    files.put("client-id", outputs.as(PrincipalStep.Found.class).clientId());
    files.put("client-secret", outputs.text(ClientSecretStep.SECRET).orElse(null));
    files.put("endpoint", outputs.text(ClientSecretStep.ENDPOINT).orElse(null));
    return KEYS.bind(parts.spec(), files);
  }

  private static Reference lakehouse(CatalogSpec spec) {
    return new Reference("Lakehouse", spec.lakehouse());
  }

  @Override
  public Set<String> accessFields() {
    return Set.of("grants", CatalogLogin.LEVEL);
  }

  /** A lower level of login is a withdrawal too. */
  @Override
  public ObjectNode narrowed(
      JsonNode applied, JsonNode wanted, Set<String> fields, LedgerEntry entry) {
    var spec = HasAccessLists.super.narrowed(applied, wanted, fields, entry);
    var login = wanted.path(CatalogLogin.LEVEL);
    if (fields.contains(CatalogLogin.LEVEL)
        && login.isTextual()
        && CatalogLogin.withdraws(
            levelOf(Json.convert(applied, CatalogSpec.class), entry),
            Json.convert(login, CatalogSpec.Login.class))) {
      spec.set(CatalogLogin.LEVEL, login);
    }
    return spec;
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.CLOUD
        .and(Risk.KEEPS_LESS, "versioning")
        .and(Risk.DESTROYS, "schemas overrides.object_lock_enabled")
        .and(Risk.PERMITS_LOSS, "forceDestroy overrides.force_destroy")
        .and(
            Risk.NONE,
            "lakehouse login rotateEvery rotationGrace comment properties grants overrides.acceleration_status overrides.request_payer");
  }

  @Override
  public OverrideRules overrideRules() {
    return BucketKind.OVERRIDES.rules(Map.of("forceDestroy", "force_destroy"));
  }

  @Override
  public Exercise exercise() {
    return new CatalogExercise();
  }
}
