package dev.chandler.aws;

import static dev.chandler.core.Outputs.ADOPTED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.chandler.api.Network;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where an object lives in AWS, and under what name and tags.
 *
 * @param save the default name and region that were chosen. They are saved, so that a later edit of
 *     the Account moves nothing.
 * @param adopted whether someone else created the resource; this stays true when {@code spec.adopt}
 *     is removed
 * @param lineage left out of the JSON, which some steps use as their fingerprint
 */
public record Placement(
    CloudAccount account,
    String region,
    String name,
    Map<String, String> tags,
    Map<String, String> save,
    boolean adopted,
    SpecHistory history,
    @JsonIgnore Lineage lineage,
    AwsGateways gateways) {
  private static final String AS_FOUND = "server-as-found";

  /**
   * Works out an object's account, region, name and tags.
   *
   * @param maxLength the service's limit on the length of names
   */
  public static Placement of(
      PlacedSpec spec, BlueprintContext context, AwsGateways gateways, int maxLength) {
    return of(
        spec, context, gateways, prefix -> CloudNames.derive(prefix, context.address(), maxLength));
  }

  /** Works out the placement for a service whose names must start with a letter. */
  public static Placement lettered(
      PlacedSpec spec, BlueprintContext context, AwsGateways gateways, int maxLength) {
    return of(
        spec,
        context,
        gateways,
        prefix -> CloudNames.deriveLettered(prefix, context.address(), maxLength));
  }

  private static Placement of(
      PlacedSpec spec,
      BlueprintContext context,
      AwsGateways gateways,
      Function<@Nullable String, String> derive) {
    var account = context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class);
    var name = context.saved().getOrDefault("name", derive.apply(account.namePrefix()));
    checkPrefix(spec, account, context);
    var region = context.saved().getOrDefault("region", account.region());
    var adopted =
        context.saved().containsKey(ADOPTED)
            || context.proven().text(ADOPTED).map(Boolean::parseBoolean).orElse(spec.adopts());
    var history = SpecHistory.of(spec, context);
    var save = new TreeMap<>(history.save());
    save.putAll(Map.of("name", name, "region", region));
    return new Placement(
        account,
        requireNonNullElse(spec.region(), region),
        requireNonNullElse(spec.name(), name),
        Tags.merge(spec.tags(), account.tags(), context, adopted),
        save,
        adopted,
        history,
        context.lineage(),
        gateways);
  }

  /**
   * Requires {@code spec.name} to start with the Account's prefix. A name that is adopted, or that
   * this object already uses, is exempt, since it cannot be changed.
   */
  private static void checkPrefix(PlacedSpec spec, CloudAccount account, BlueprintContext context) {
    var name = spec.name();
    var prefix = account.namePrefix();
    if (name != null
        && prefix != null
        && !name.startsWith(prefix)
        && !spec.adopts()
        && context
            .proven()
            .text("name")
            .filter(it -> it.equals(name) || it.equals(name + ".fifo"))
            .isEmpty()) {
      throw Failure.invalid(
          "spec.name",
          "Account " + spec.account() + " needs names to start with " + prefix,
          "Declare this object again with such a name, or with none.");
    }
  }

  public Placement at(String otherRegion, String otherName) {
    return new Placement(
        account, otherRegion, otherName, tags, save, adopted, history, lineage, gateways);
  }

  /** Whether Chandler is to leave an adopted resource's setting for this spec field untouched. */
  public boolean keeps(String field) {
    return history.asFound().contains(field);
  }

  /**
   * Makes an adopted resource keep its current value for each of these arguments that its block
   * does not set.
   */
  public Resource keepingUnset(Resource resource, String spaced) {
    return resource.ignoring(
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToStream(spaced)
            .filter(it -> history.keepsAsFound() && !resource.arguments().values().containsKey(it))
            .toList());
  }

  /**
   * Returns the value, or null if an adopted resource is to keep its own. Use it for an argument
   * that Chandler sets on its own resources, and that has no field in the spec.
   */
  public <T> @Nullable T unlessKept(T value) {
    return history.keepsAsFound() ? null : value;
  }

  /**
   * Whether the object is to add nothing to what it has adopted, until a spec or a user asks. One
   * that an earlier release adopted has had those additions, and keeps them. A blueprint that asks
   * this must save {@link #saveWithAdoption}.
   */
  public boolean addsNothingUnasked(BlueprintContext context) {
    return adopted
        && (context.saved().containsKey(AS_FOUND) || context.proven().values().isEmpty());
  }

  public Map<String, String> saveWithAdoption(BlueprintContext context) {
    var all = new TreeMap<>(save);
    if (addsNothingUnasked(context)) {
      all.put(AS_FOUND, "");
    }
    return all;
  }

  public Aws aws() {
    return gateways.aws();
  }

  public Connection connection() {
    return account.connection().in(region);
  }

  /** The outputs that every kind has. */
  public Outputs outputs() {
    return new Outputs(
        Map.of("name", name, "region", region, "accountId", account.accountId(), ADOPTED, adopted));
  }

  /** The arguments that every regional resource with tags has. */
  public Block tagged() {
    return Block.of("region", region).and("tags", tags);
  }

  public String arn(String service, String resource) {
    return String.join(
        ":", "arn", account.partition(), service, region, account.accountId(), resource);
  }

  public String owner() {
    return requireNonNull(tags.get(Tags.OWNER));
  }

  /** Whether a resource with these tags belongs to this object. */
  public boolean owns(Map<String, String> seen) {
    return lineage.isOwner(seen.get(Tags.OWNER));
  }

  /** Whether a resource with these tags belongs to this object, or is being adopted by it. */
  public boolean claims(Map<String, String> seen) {
    return owns(seen) || (adopted && !seen.containsKey(Tags.OWNER));
  }

  /**
   * The Account's network in this region.
   *
   * @throws Failure if it has none
   */
  public Network network() {
    return account
        .networkIn(region)
        .orElseThrow(
            () ->
                Failure.invalid(
                    "spec.account",
                    "that Account has no network in " + region,
                    "Set its "
                        + (region.equals(account.region())
                            ? "spec.network."
                            : "spec.networks." + region + ".")));
  }

  public Network.Authorities authorities() {
    return account.networkIn(region).map(Network::authorities).orElse(Network.Authorities.NONE);
  }

  /** Refuses a reference to something in another AWS account. */
  public void checkSameAccount(String field, Reference target, Outputs outputs) {
    var theirs = outputs.text("accountId").orElse("");
    if (!theirs.equals(account.accountId())) {
      throw Failure.invalid(
          field,
          target + " is in AWS account " + theirs + ", and this object in " + account.accountId(),
          "Give both the same Account.");
    }
  }
}
