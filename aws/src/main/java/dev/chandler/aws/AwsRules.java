package dev.chandler.aws;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.Review;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Attachment;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.PlannedResource;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.VisibleTags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * What the engine must know of AWS, for the stack of any kind or OpenTofu module.
 *
 * @param forced whether the object's deletion may destroy data
 * @param lossy the attributes whose change can lose data that a Recipe lists, beyond those in
 *     {@link LossyAttributes}
 * @param fit adjusts a resource of the stack to the attributes that it has now
 */
public record AwsRules(
    AwsGateways gateways,
    Stack stack,
    boolean forced,
    List<RecipeSpec.Lossy> lossy,
    BiFunction<Resource, JsonNode, Resource> fit)
    implements CloudRules {
  private static final Set<String> ADOPTABLE =
      Set.of("aws_iam_role", "aws_s3_bucket", "aws_sqs_queue", "aws_secretsmanager_secret");

  private static final Map<String, Object> FORCING =
      Map.of("force_destroy", true, "force_delete", true);

  /** The provider's arguments by which a deletion leaves no snapshot, backup or recovery window. */
  private static final Map<String, Object> LEAVING_NOTHING =
      Map.of(
          "skip_final_snapshot", true,
          "final_snapshot_identifier", "",
          "final_snapshot_name", "",
          "final_snapshot", false,
          "skip_final_backup", true,
          "delete_automated_backups", true,
          "recovery_window_in_days", 0);

  /** How Go's libraries, and so other providers, report a server that is down or busy. */
  private static final Pattern OUTAGE =
      Pattern.compile(
          "connection (refused|reset)|no such host|i/o timeout|TLS handshake timeout|network is unreachable"
              + "|no route to host|context deadline exceeded|Client\\.Timeout|: (unexpected )?EOF\\b"
              + "|(?i:code|status|error)[:= ]+(429|50[0234])\\b|Service Unavailable|Too Many Requests");

  public AwsRules(AwsGateways gateways, Stack stack, boolean forced, List<RecipeSpec.Lossy> lossy) {
    this(gateways, stack, forced, lossy, TakenStatements.NONE::refit);
  }

  public AwsRules fitting(BiFunction<Resource, JsonNode, Resource> other) {
    return new AwsRules(gateways, stack, forced, lossy, other);
  }

  @Override
  public Failure classify(String error, boolean justMade) {
    if (stack.module() == null) {
      return AwsErrors.triageOfOwnStack(error, justMade);
    }
    if (error.matches(
        "(?s)(\\S+: )?(Invalid value for (input )?variable|Required variable not set).*")) {
      return Failure.invalid(
          "spec.inputs",
          error,
          Rendering.secrets(stack).isEmpty()
              ? "Fix them."
              : "Fix them, or the Secrets of spec.secretInputs and of the Recipe's spec.secretValues.");
    }
    if (AwsErrors.isFromAws(error)) {
      return AwsErrors.triage(error, justMade);
    }
    return OUTAGE.matcher(error).find()
        ? Failure.temporary(error)
        : Failure.permanent(Reason.ModuleRefused, error, fixOfModule());
  }

  /** An error does not say which provider it is from, nor whether its settings are at fault. */
  private String fixOfModule() {
    return stack.providers().stream().anyMatch(it -> it.provider().download() != null)
        ? "Fix spec.inputs, the Recipe's module, or the provider's settings and login in the Account's spec.providers."
        : "Fix spec.inputs, or the Recipe's module.";
  }

  @Override
  public boolean endsSession(String error) {
    return AwsErrors.isExpiredSession(error);
  }

  /**
   * RDS moves a database's restorable time every few minutes, and MSK picks other brokers for each
   * call.
   */
  @Override
  public Set<String> volatileAttributes() {
    return Set.of("latest_restorable_time", "bootstrap_brokers");
  }

  @Override
  public VisibleTags tags() {
    return new VisibleTags(
        Set.of("tags", "tags_all"),
        Set.of(Tags.OWNER, Tags.CLUSTER, Tags.ADOPTED),
        stack.texts().collect(toSet()));
  }

  @Override
  public void checkOwners(List<ResourceChange> plan, StepContext context) {
    plan.forEach(it -> checkTags(it, context));
    if (stack.module() != null) {
      new SharedSettings(stack.provider(), context, this).check(plan);
      new DeletedSecrets(gateways.aws(), CloudAccount.connectionOf(stack.provider())).check(plan);
    }
  }

  private static void checkTags(ResourceChange resource, StepContext context) {
    var entry = context.ledger().entry();
    if (Tags.in(resource.before(), Tags.OWNER)
        .filter(context.ledger().lineage()::isOwner)
        .isEmpty()) {
      return;
    }
    checkNotTakenOver(
        resource.before().path("arn").asText(resource.address()),
        Tags.in(resource.before(), Tags.CLUSTER),
        context);
    if (context.isNew()
        && context.adoption() == Adoption.NOT_ASKED
        && Tags.in(resource.before(), Tags.ADOPTED).isPresent()
        && !resource.after().path("tags").has(Tags.ADOPTED)
        && entry.stored(context.stage(), StackStep.STATE).isEmpty()) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          resource.before().path("arn").asText(resource.address())
              + " was adopted, and the state that said what it is to keep has been lost",
          "It has not been touched. Set spec.adopt again.");
    }
  }

  /** Throws if a resource's tag {@link Tags#CLUSTER} shows that another cluster now owns it. */
  public static void checkNotTakenOver(String resource, Optional<String> tag, StepContext context) {
    var owner = context.ledger().entry().owner();
    var own = owner == null ? null : owner.claim();
    if (own != null && tag.map(ClusterClaim::parse).filter(own::yieldsTo).isPresent()) {
      throw Failure.standby(resource);
    }
  }

  @Override
  public void claimSettings(List<ResourceChange> resources, StepContext context) {
    if (stack.module() != null) {
      new SharedSettings(stack.provider(), context, this).claim(resources);
    }
  }

  @Override
  public Stack refit(Stack wanted, Function<String, JsonNode> attributes) {
    return wanted.map(
        it ->
            ParameterMethods.refit(
                fit.apply(it, attributes.apply(it.address())), attributes.apply(it.address())));
  }

  @Override
  public boolean keepsLess(ResourceChange change) {
    return LossyAttributes.keepLess(change, lossy);
  }

  @Override
  public Review review(PlannedResource resource) {
    return new ResourceReview(resource, CloudAccount.accountIdOf(stack.provider())).review();
  }

  @Override
  public Review reviewRemoval(Attachment attachment) {
    return AwsAttachments.reviewRemoval(attachment);
  }

  @Override
  public Set<String> policyArguments() {
    return Set.of("policy", "assume_role_policy");
  }

  @Override
  public boolean isPolicy(String type) {
    return type.matches("aws_(s3_bucket|sqs_queue|sns_topic)_policy");
  }

  @Override
  public List<Attachment> additions(ResourceChange resource) {
    return new AwsAttachments(gateways.aws(), connection(resource))
        .on(resource, stack.module() != null);
  }

  @Override
  public boolean isAdopted(ResourceChange resource) {
    return ADOPTABLE.contains(resource.type())
        && Tags.in(resource.after(), Tags.ADOPTED)
            .or(() -> Tags.in(resource.before(), Tags.ADOPTED))
            .isPresent();
  }

  @Override
  public Leftovers leftovers(
      List<ResourceChange> state,
      Supplier<List<ResourceChange>> creates,
      boolean cutShort,
      StepContext context) {
    return stack.module() == null
        ? Leftovers.NONE
        : new LeftoverSearch(stack, context, this).find(state, creates, cutShort);
  }

  @Override
  public Map<String, Object> removalSettings(ResourceChange resource, boolean isThrowaway) {
    var settings = new HashMap<String, Object>(forced ? FORCING : Map.of());
    if (isThrowaway) {
      settings.putAll(LEAVING_NOTHING);
    }
    return Maps.filterKeys(settings, resource.before()::has);
  }

  @Override
  public void checkEmpty(ResourceChange resource) {
    if (!forced) {
      new StoredData(gateways.aws(), connection(resource))
          .checkNone(resource, stack.module() != null);
    }
  }

  private Connection connection(ResourceChange resource) {
    var own = CloudAccount.connectionOf(stack.provider());
    return own.in(resource.before().path("region").asText(own.region()));
  }
}
