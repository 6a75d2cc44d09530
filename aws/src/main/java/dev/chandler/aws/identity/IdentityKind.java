package dev.chandler.aws.identity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.chandler.api.Delivery;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Sharing;
import dev.chandler.aws.Access;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.RolePermissions;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.TakenStatements;
import dev.chandler.aws.logical.IamLoginCheck;
import dev.chandler.aws.logical.IamLoginsStep;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import dev.chandler.core.Step;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.IssuesCredentials;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Identity kind: an IAM role, and the delivery of its credentials to pods. The role is either
 * created with only the requested access, or an existing one.
 */
public record IdentityKind(AwsGateways gateways, SqlServers sql, Kinds kinds)
    implements AwsKind<IdentitySpec>,
        Movable<IdentitySpec>,
        Exercisable<IdentitySpec>,
        IssuesCredentials<IdentitySpec>,
        GrantsAccess<IdentitySpec> {
  public static final Overrides OVERRIDES =
      new Overrides(
          "aws_iam_role",
          """
          {"type": "object", "properties": {
            "description": {"type": "string", "maxLength": 1000},
            "path": {"type": "string", "maxLength": 512, "pattern": "/([A-Za-z0-9+=,.@_-]+/)*"},
            "max_session_duration": {"type": "integer", "minimum": 3600, "maximum": 43200},
            "force_detach_policies": {"type": "boolean"}}}
          """);

  /**
   * The keys that a template may use. The credentials are not among them, since they change too
   * often.
   */
  public static final SecretKeys KEYS = SecretKeys.of("role-arn");

  private static final int MAX_NAME_LENGTH = 64;

  /**
   * The output that is set if the Identity uses an existing role, which Chandler does not manage.
   */
  private static final String EXISTING = "existingRole";

  /** The stage for IAM logins, and the saved value that keeps it once there has been one. */
  private static final String DATABASES = IamLoginsStep.STAGE;

  private static final String ROLE = "role";

  /**
   * The service account of a narrowed spec that has none left, where an empty list would mean the
   * default one. No real name has this form. It is stored in Ledgers.
   */
  private static final String NOBODY = "(nobody)";

  private record Known(String name, String roleArn, @Nullable String existingRole) {}

  @Override
  public List<Reference> references(IdentitySpec spec) {
    return Stream.concat(
            Stream.of(CloudAccount.of(spec)), spec.access().stream().map(AccessEntries::target))
        .distinct()
        .toList();
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new RolePermissions(), new PodPermissions());
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    return "every region";
  }

  @Override
  public List<Problem> problems(IdentitySpec spec) {
    return problemsOf(spec);
  }

  /** Checks a spec. Kinds that declare Identities of their own call this too. */
  public static List<Problem> problemsOf(IdentitySpec spec) {
    return IdentityRules.problems(spec, new SpecRules(spec, OVERRIDES, KEYS));
  }

  @Override
  public Set<String> accessFields() {
    return Set.of("access", "policies", "statements", "trust");
  }

  /**
   * A role holds no data. Even so, the Guard holds the replacement of a role that was adopted or
   * has policies from others.
   */
  @Override
  public DataRisks risks() {
    return CommonRisks.REPORTABLE
        .and(Risk.DESTROYS, "overrides.path")
        .and(
            Risk.NONE,
            """
            serviceAccount serviceAccounts trust access policies statements roleArn delivery sessionSeconds
            overrides.description
            overrides.max_session_duration overrides.force_detach_policies
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of());
  }

  @Override
  public Optional<JsonNode> observe(IdentitySpec spec, BlueprintContext context) {
    return AdoptedRole.observe(spec, Placement.of(spec, context, gateways, MAX_NAME_LENGTH));
  }

  /**
   * False once an existing role has been swapped in the spec or withdrawn by the Account. Its
   * credentials are then removed, even if the new role's have not been issued.
   */
  @Override
  public boolean stillServes(IdentitySpec spec, Outputs proven, Outputs grants) {
    return proven
        .text(EXISTING)
        .map(it -> it.equals(spec.roleArn()) && grants.as(AllowedAccess.class).coversRole(it))
        .orElse(true);
  }

  /** A role whose credentials are delivered in a Secret trusts no service account. */
  @Override
  public Outputs withoutFormerUsers(
      String name, IdentitySpec applied, IdentitySpec wanted, Outputs proven) {
    var before = applied.serviceAccountsOf(name);
    var kept = before.stream().filter(wanted.serviceAccountsOf(name)::contains).toList();
    if (kept.equals(before) || proven.as(Deliveries.class).equals(Deliveries.ONLY_SECRET)) {
      return Outputs.NONE;
    }
    var first = kept.isEmpty() ? NOBODY : kept.getFirst();
    return Outputs.of(Map.of("serviceAccount", first, "serviceAccounts", kept));
  }

  @Override
  public boolean exceeds(IdentitySpec spec, Outputs account) {
    return account.is(Outputs.WITHDRAWN) || !refusals(spec, account).isEmpty();
  }

  private static List<Problem> refusals(IdentitySpec spec, Outputs account) {
    return account.as(AllowedAccess.class).refusals(spec, account.text("accountId").orElse(""));
  }

  private static Optional<RefusalStep> refusal(
      IdentitySpec spec, Outputs account, Delivery delivery) {
    if (account.is(Outputs.WITHDRAWN)) {
      return Optional.of(
          new RefusalStep(
              Reason.NamespaceNotAdmitted,
              "The Account does not admit this namespace",
              "Ask the Account's owner."));
    }
    var undeliverable =
        new RefusalStep(
            Reason.InvalidSpec,
            "spec.delivery: " + delivery.need(),
            "Fix the Account, or set it to Secret.");
    return RefusalStep.notAllowed(refusals(spec, account))
        .or(
            () ->
                Optional.of(undeliverable)
                    .filter(_ -> !delivery.worksIn(account.as(CloudAccount.class).clusters())));
  }

  @Override
  public Blueprint blueprint(IdentitySpec spec, BlueprintContext context) {
    var place = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    var address = context.address();
    checkKeepsOwnRole(spec, context.proven());
    var granted = context.outputsOf(CloudAccount.of(spec));
    var allowance = granted.as(AllowedAccess.class);
    var deliveries = Deliveries.of(spec, context, place.account());
    var refusal = refusal(spec, granted, deliveries.delivery());
    if (refusal.isPresent() && context.saved().isEmpty()) {
      throw refusal.get().failure();
    }
    var trust =
        new TrustPolicy(
            granted.is(Outputs.WITHDRAWN) ? Deliveries.ONLY_SECRET : deliveries,
            place.account(),
            address.namespace(),
            spec.serviceAccountsOf(address.name()),
            spec.trust().stream()
                .map(AllowedAccess::asStatement)
                .filter(it -> allowance.excess(it, place.account().accountId()).isEmpty())
                .toList());
    var roleArn = requireNonNullElse(spec.roleArn(), ownArn(spec, place));
    var entries = AccessEntries.of(spec, roleArn, place, context, kinds);
    var access = entries.access();
    var session =
        new RoleSession(
            place.connection(), roleArn, RoleSession.nameFor(address), spec.sessionSeconds(), null);
    var save = new TreeMap<>(place.save());
    var allowed = spec.statements().stream().filter(it -> allowance.excess(it).isEmpty()).toList();
    var inForce = NOBODY.equals(spec.serviceAccount()) ? trust.withoutPods() : trust;
    var taken = TakenStatements.savedIn(save, spec);
    var trusted = isOnlyWatched(spec, context) ? inForce.forPods() : inForce.statements();
    var takenTrust =
        TakenStatements.of(
            TakenStatements.MAIN, inForce.statements(), place.account(), context, taken);
    var policies =
        RolePolicies.of(AccessPolicy.statements(kinds, access, allowed), place, context, taken);
    var boundary = AdoptedRole.boundary(spec, place, context);
    Function<Outputs, Step> role =
        earlier -> {
          var permitted = IamLoginCheck.permitted(access, earlier);
          var fewer =
              permitted.size() == access.size()
                  ? policies
                  : RolePolicies.of(
                      AccessPolicy.statements(kinds, permitted, allowed),
                      place,
                      context,
                      new TreeMap<>());
          return new RoleStep(
              spec,
              place,
              inForce,
              trusted,
              takenTrust,
              fewer,
              boundary,
              allowance,
              entries.requests());
        };
    var stages = Lists.newArrayList(new Stage(ROLE, role));
    var hasLogins = spec.access().stream().anyMatch(it -> it.database() != null);
    if (hasLogins) {
      stages.addFirst(new Stage("logins", _ -> new IamLoginCheck(access, ROLE)));
    }
    if (context.saved().containsKey(DATABASES) || hasLogins) {
      save.put(DATABASES, "");
      stages.add(new Stage(DATABASES, _ -> new IamLoginsStep(sql, access)));
    }
    if (entries.requests().stream().anyMatch(Request::awaits)) {
      stages.add(new Stage("owners", _ -> RequestStep.of(entries.requests(), context)));
    }
    refusal.or(entries::refusal).ifPresent(it -> stages.add(new Stage("allowance", _ -> it)));
    // An existing role that pods assume by themselves need not trust Chandler, so Chandler does not
    // try to assume it.
    if (spec.roleArn() == null || trust.delivery() == Delivery.Secret) {
      var proof = new AccessProof(gateways, session, access);
      var mayBeUntrusted = ReportableSpec.reports(spec) && trust.delivery() == Delivery.WebIdentity;
      stages.add(new Stage("proof", _ -> mayBeUntrusted ? new ProofIfTrusted(proof) : proof));
    }
    if (inForce.delivery() == Delivery.WebIdentity) {
      stages.add(new Stage("token", _ -> new WebIdentityProof(gateways, session, trust)));
    }

    save.put(Deliveries.KEY, deliveries.delivery().name());
    var setsConfig = Boolean.toString(IdentityBinding.setsConfig(context));
    save.put(IdentityBinding.SETS_CONFIG, setsConfig);
    var name =
        spec.roleArn() == null ? place.name() : roleArn.substring(roleArn.lastIndexOf('/') + 1);
    return new Blueprint(
        save,
        place
            .outputs()
            .plus(Outputs.of(new Known(name, roleArn, spec.roleArn())))
            .plus(deliveries.outputs())
            .plus(new Outputs(Map.of(IdentityBinding.SETS_CONFIG, setsConfig)))
            .plus(unchecked(trust, access)),
        stages,
        _ -> Optional.of(IdentityBinding.of(spec, session, trust, access, context)));
  }

  /** Whether the role is another tool's, and so cannot be expected to trust Chandler. */
  private static boolean isOnlyWatched(IdentitySpec spec, BlueprintContext context) {
    return ReportableSpec.reports(spec)
        && context.adoptedWith() != null
        && (context.proven().values().isEmpty() || context.proven().is(Outputs.BOUND));
  }

  private static Outputs unchecked(TrustPolicy trust, List<Access> access) {
    var byAgent =
        trust.delivery() == Delivery.PodIdentity
            ? Outputs.note("agent", "EKS has accepted its association, which only a pod can try")
            : Outputs.NONE;
    return access.stream().map(Access::untried).reduce(byAgent, Outputs::plus);
  }

  /**
   * Refuses to switch from the Identity's own role to {@code spec.roleArn}, which would delete the
   * role while pods still use its credentials.
   */
  private static void checkKeepsOwnRole(IdentitySpec spec, Outputs proven) {
    if (spec.roleArn() != null
        && proven.text("roleArn").isPresent()
        && proven.text(EXISTING).isEmpty()) {
      throw Failure.invalid(
          "spec.roleArn",
          "this Identity has a role of its own",
          "Nothing has been changed. Declare a second Identity, and move the pods to that.");
    }
  }

  private static String ownArn(IdentitySpec spec, Placement place) {
    var path = spec.overrides() == null ? "/" : spec.overrides().path("path").asText("/");
    return "arn:"
        + place.account().partition()
        + ":iam::"
        + place.account().accountId()
        + ":role"
        + path
        + place.name();
  }

  /** The role trusts a service account with the object's name, unless the spec names others. */
  @Override
  public Optional<Failure> moveRefusal(
      IdentitySpec spec, Address from, Address to, LedgerEntry entry) {
    var before =
        requireNonNull(entry.basis()).spec().as(IdentitySpec.class).serviceAccountsOf(from.name());
    var isTrusted = !Delivery.Secret.name().equals(entry.saved().get(Deliveries.KEY));
    return Optional.of(
            Failure.moveRefused(
                "The role trusts service account "
                    + String.join(" and ", before)
                    + ", whose running pods would lose their credentials",
                "List that in spec.serviceAccounts, and remove it once they have been replaced."))
        .filter(
            _ ->
                isTrusted
                    && from.namespace().equals(to.namespace())
                    && !spec.serviceAccountsOf(to.name()).containsAll(before));
  }

  @Override
  public ObjectNode withoutDefaultsFromName(ObjectNode written, String name) {
    return written.has("serviceAccount") || written.has("serviceAccounts")
        ? written
        : written.deepCopy().put("serviceAccount", name);
  }

  @Override
  public List<Sharing.Extent> extentsOf(IdentitySpec spec, Reference used) {
    return spec.access().stream()
        .filter(it -> AccessEntries.target(it).equals(used))
        .map(it -> new Sharing.Extent(it.level(), Strings.nullToEmpty(it.prefix())))
        .toList();
  }

  /** The keys of an IAM login start with its database's name. */
  @Override
  public boolean namesKeysAfter(Reference used) {
    return used.kind().equals("LogicalDatabase");
  }

  @Override
  public TemporaryCredentials issue(Outputs lease) {
    return lease.as(RoleSession.class).issue(gateways.aws());
  }

  @Override
  public Set<String> savedStatusFields() {
    return Set.of(Deliveries.KEY, IdentityBinding.SETS_CONFIG);
  }

  @Override
  public Exercise exercise() {
    return new IdentityExercise();
  }
}
