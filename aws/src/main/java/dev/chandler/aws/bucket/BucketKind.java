package dev.chandler.aws.bucket;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.KeyHistory;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Partitions;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.aws.links.KeyPermissions;
import dev.chandler.aws.links.Owner;
import dev.chandler.aws.links.PolicyKind;
import dev.chandler.aws.links.Service;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Json;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Resource;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An S3 bucket that is private, encrypted, versioned and TLS-only unless its spec says more. */
public record BucketKind(AwsGateways gateways)
    implements PolicyKind<BucketSpec>, Exercisable<BucketSpec>, HostsOthers {
  public static final Overrides OVERRIDES =
      new Overrides(
          "aws_s3_bucket",
          """
          {"type": "object", "properties": {
            "force_destroy": {"type": "boolean"},
            "object_lock_enabled": {"type": "boolean"},
            "acceleration_status": {"type": "string", "enum": ["Enabled", "Suspended"]},
            "request_payer": {"type": "string", "enum": ["BucketOwner", "Requester"]}}}
          """);

  /**
   * The Secret's keys. The first three come from qontract-reconcile, and the rest from
   * servicebinding.io.
   */
  public static final SecretKeys KEYS =
      SecretKeys.of("bucket aws_region endpoint type provider host port uri");

  private static final int MAX_NAME_LENGTH = 63;

  /** The saved value that keeps an adopted bucket's policy in the stack, once it has been there. */
  private static final String HAS_POLICY = "hasPolicy";

  @Override
  public List<Reference> references(BucketSpec spec) {
    return Streams.concat(
            Stream.of(CloudAccount.of(spec)),
            TeamKey.reference(spec).stream(),
            AccessLogsStep.reference(spec).stream(),
            ReplicationStep.reference(spec).stream())
        .distinct()
        .toList();
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new BucketPermissions(), new LinkPermissions(), new KeyPermissions());
  }

  @Override
  public List<BoundaryShare> boundaryShare() {
    return Stream.concat(BucketAccess.BOUNDARY.stream(), ReplicationStep.BOUNDARY.stream())
        .toList();
  }

  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    return new BucketAccess(outputs.as(BucketOutputs.class), entry.level(), entry.prefix());
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    return BucketAccess.statements(ImmutableList.copyOf(Iterables.filter(all, BucketAccess.class)));
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    return "every region";
  }

  @Override
  public List<Problem> problems(BucketSpec spec) {
    return BucketRules.problems(spec);
  }

  /**
   * A removal reads the latest spec, since an edit that was never applied may have withdrawn {@code
   * force_destroy}.
   */
  @Override
  public Set<String> removalFields() {
    return Set.of("overrides", "forceDestroy");
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.WITH_POLICY
        .and(Risk.KEEPS_LESS, "lifecycle versioning objectLock")
        .and(Risk.DESTROYS, "overrides.object_lock_enabled")
        .and(Risk.PERMITS_LOSS, "forceDestroy overrides.force_destroy")
        .and(
            Risk.NONE,
            "accessLogs replication cors overrides.acceleration_status overrides.request_payer");
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of("forceDestroy", "force_destroy"));
  }

  @Override
  public Optional<JsonNode> observe(BucketSpec spec, BlueprintContext context) {
    return new FoundBucket(Placement.of(spec, context, gateways, MAX_NAME_LENGTH)).observe(spec);
  }

  @Override
  public Blueprint blueprint(BucketSpec written, BlueprintContext context) {
    var spec = TeamKey.resolve(written, BucketSpec.class, context);
    var place = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    var save = new TreeMap<>(context.saved());
    save.putAll(place.save());
    var keys = KeyHistory.record(save, spec.kmsKeyArn());
    var arn = arn(place);
    var links = BucketLinks.of(spec, place, keys, context);
    var subject = new Owner.Subject(Service.S3, arn, List.of(), List.of(), links.uses(), false);
    var owner = Owner.of(spec, subject, place, context, save);
    var statements = owner.policy().statements();
    if (place.history().keepsAsFound() && !statements.isEmpty()) {
      save.put(HAS_POLICY, "");
    }
    var policy =
        new BucketPolicy(
            statements, owner.taken(), true, save.containsKey(HAS_POLICY), owner.isPublic());

    var step =
        new BucketStep(spec, place, "this", policy, !TakenStatements.names(context).isEmpty());
    var stages = Lists.newArrayList(new Stage("bucket", _ -> step));
    stages.addAll(links.stages(owner.policy().granted(), save));
    return new Blueprint(
        save,
        place
            .outputs()
            .plus(
                Outputs.of(
                    new BucketOutputs(
                        place.name(), arn, place.region(), place.account().accountId(), keys)))
            .plus(Destination.outputsOf(spec))
            .plus(owner.outputs())
            .plus(
                place.history().dropped().contains("objectLock")
                    ? Outputs.note(
                        "lock",
                        "AWS cannot turn Object Lock off, so old locks stay, and new objects get none by default")
                    : Outputs.NONE)
            .plus(place.history().noteStaying("overrides.object_lock_enabled")),
        owner.around(stages),
        _ -> Optional.of(binding(spec, place)));
  }

  static String arn(Placement bucket) {
    return "arn:" + bucket.account().partition() + ":s3:::" + bucket.name();
  }

  static boolean hasObjectLock(BucketSpec spec) {
    return spec.objectLock() != null || isLockedByOverride(spec);
  }

  private static boolean isLockedByOverride(CloudSpec spec) {
    return spec.overrides() != null && spec.overrides().path("object_lock_enabled").asBoolean();
  }

  /** Refuses Object Lock with no versioning, for any kind whose overrides are a bucket's. */
  public static void checkObjectLock(SpecRules rules, CloudSpec spec, boolean versioning) {
    rules.refuseIf(
        isLockedByOverride(spec) && !versioning,
        "spec.overrides.object_lock_enabled",
        "needs spec.versioning: true");
  }

  /** The resources of a bucket with the default settings, for the stack of another kind. */
  public static List<Resource> resources(
      String label,
      Placement place,
      boolean versioning,
      ObjectNode overrides,
      List<Statement> grants) {
    var spec =
        Json.convert(Map.of("versioning", versioning, "overrides", overrides), BucketSpec.class);
    return new BucketStep(
            spec,
            place,
            label,
            new BucketPolicy(grants, TakenStatements.NONE, false, false, false),
            false)
        .stack()
        .resources();
  }

  /**
   * Checks that a bucket from {@link #resources} could be deleted, if it exists and belongs to the
   * object.
   *
   * @throws dev.chandler.core.Failure if the bucket is not empty
   */
  public static void requireEmpty(Placement place) {
    if (new BucketLookup(place).find().equals(new Lookup.Owned(place.owner()))) {
      var attributes =
          Json.convert(Map.of("bucket", place.name(), "region", place.region()), JsonNode.class);
      new BucketContents(place, false).checkRemovable(attributes);
    }
  }

  private static Binding binding(BucketSpec spec, Placement place) {
    var uri =
        URI.create(
            requireNonNullElse(
                place.account().endpoint(), Partitions.endpoint("s3", place.region())));
    var defaultPort = uri.getScheme().equals("https") ? 443 : 80;
    var files =
        Map.of(
            "bucket", place.name(),
            "aws_region", place.region(),
            "endpoint", uri.getAuthority(),
            "type", "s3",
            "provider", "aws",
            "host", requireNonNullElse(uri.getHost(), uri.getAuthority()),
            "port", Integer.toString(uri.getPort() < 0 ? defaultPort : uri.getPort()),
            "uri", "s3://" + place.name());
    return KEYS.bind(spec, new LinkedHashMap<>(files));
  }

  @Override
  public Exercise exercise() {
    return new BucketExercise();
  }
}
