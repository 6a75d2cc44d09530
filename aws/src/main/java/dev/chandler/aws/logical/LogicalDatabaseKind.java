package dev.chandler.aws.logical;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.LogicalDatabaseSpec;
import dev.chandler.api.Sharing;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.database.Hosting;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.database.SharingStep;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.aws.sql.postgres.Extensions;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Lineage;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.LivesInHost;
import dev.chandler.core.kind.StartsAsCopy;
import dev.chandler.manifests.schema.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A database in a server. Its stages make the database, its extensions and its owner's login, and
 * then fill it if it is a copy.
 */
public record LogicalDatabaseKind(SqlServers gateway)
    implements LoginKind<LogicalDatabaseSpec>,
        LivesInHost<LogicalDatabaseSpec>,
        StartsAsCopy<LogicalDatabaseSpec>,
        AccessTarget {

  static final String KIND = "LogicalDatabase";
  private static final String SERVER_KIND = "Database";

  @Override
  public List<Reference> references(LogicalDatabaseSpec spec) {
    return Streams.concat(
            Stream.of(CloudAccount.of(spec)), server(spec).stream(), secret(spec).stream())
        .toList();
  }

  private static Optional<Reference> server(LogicalDatabaseSpec spec) {
    return Optional.ofNullable(spec.server()).map(it -> new Reference(SERVER_KIND, it));
  }

  private static Optional<Reference> secret(LogicalDatabaseSpec spec) {
    return Optional.ofNullable(spec.serverSecret()).map(it -> new Reference("Secret", it));
  }

  @Override
  public Optional<Reference> original(LogicalDatabaseSpec spec) {
    return Optional.ofNullable(spec.cloneOf()).map(it -> new Reference(KIND, it));
  }

  @Override
  public String hostKind() {
    return SERVER_KIND;
  }

  /** A deletion leaves the data in a server that is no longer shared with the namespace. */
  @Override
  public List<Reference> pinned(LogicalDatabaseSpec spec) {
    return server(spec).stream().toList();
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    var server = spec.path("server").asText("Secret " + spec.path("serverSecret").asText());
    return server.contains("/") ? server : namespace + "/" + server;
  }

  @Override
  public List<Problem> problems(LogicalDatabaseSpec spec) {
    return LoginKind.rules(spec)
        .refuseIf(
            spec.server() != null && spec.serverSecret() != null,
            "spec.serverSecret",
            "cannot go with spec.server")
        .refuseIf(
            spec.cloneOf() != null && spec.adopts(), "spec.cloneOf", "cannot go with spec.adopt")
        .requireEach(
            "spec.extensions",
            spec.extensions(),
            it -> it.matches("[a-z0-9_-]{1,63}"),
            "is not an extension's name, such as pgcrypto")
        .problems();
  }

  /** Also requires a server, which a Preset's defaults may leave out. */
  @Override
  public List<Problem> problems(String name, LogicalDatabaseSpec spec) {
    return new SpecRules()
        .refuseAll(problems(spec))
        .refuseIf(
            spec.server() == null && spec.serverSecret() == null,
            "spec.server",
            "is required, unless spec.serverSecret is set")
        .refuseIf(name.equals(spec.cloneOf()), "spec.cloneOf", "names this LogicalDatabase itself")
        .problems();
  }

  /** An adopted database gets a login of its own, beside those that it has. */
  @Override
  public Optional<PasswordRules> passwordRules(LogicalDatabaseSpec spec) {
    return Optional.of(LoginKind.rules(spec, null, false));
  }

  @Override
  public Set<String> accessFields() {
    return Set.of();
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy");
  }

  @Override
  public DataRisks risks() {
    return DataRisks.NONE
        .and(Risk.DESTROYS, "name server serverSecret extensions")
        .and(Risk.PERMITS_LOSS, "forceDestroy")
        .and(
            Risk.NONE,
            "account preset deletionPolicy adopt suspend secret connectionLimit cloneOf sharedWith rotateEvery rotationGrace");
  }

  @Override
  public boolean hasUnfinishedCreate(LedgerEntry entry) {
    return DatabaseStep.serverIn(entry).isPresent();
  }

  @Override
  public Blueprint blueprint(LogicalDatabaseSpec spec, BlueprintContext context) {
    var account = context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class);
    var host = server(spec).map(context::outputsOf).orElse(Outputs.NONE);
    var access = access(spec, context, account);
    var address = context.address();
    var role = SqlNames.of(context);
    var adopted = SqlNames.adopted(spec, context);
    // A database that was forgotten is adopted under the very name that this object derives.
    var isAdopted =
        adopted.isPresent()
            || context
                .proven()
                .text(Outputs.ADOPTED)
                .map(Boolean::parseBoolean)
                .orElse(spec.adopts() && spec.name() != null);
    var database =
        new DatabaseOutputs(
            adopted.orElse(role),
            role,
            address.path(),
            host.text("region").orElse(account.region()),
            access.server(),
            access.given() == null ? address.namespace() : null);
    var isWithdrawn = host.is(Outputs.WITHDRAWN);
    var owner =
        owner(
            database.name(),
            role,
            isWithdrawn ? 0 : database.connectionLimit(spec.connectionLimit()));
    var save = new TreeMap<>(Map.of("name", role));
    var stages =
        Lists.newArrayList(
            new Stage(DatabaseStep.STAGE, _ -> new DatabaseStep(access, owner)),
            new Stage("extensions", _ -> new ExtensionStep(access, owner, spec.extensions())),
            new Stage(
                PasswordLoginStep.STAGE,
                _ ->
                    new PasswordLoginStep(
                        access, database, owner, context.password(), context.claim())));
    if (original(spec).isPresent()) {
      save.put(AbandonedCopyStep.WAS_COPY, "");
      stages.add(copy(original(spec).get(), access, owner, context));
    } else if (context.saved().containsKey(AbandonedCopyStep.WAS_COPY)) {
      stages.add(new Stage(CopyStep.STAGE, _ -> new AbandonedCopyStep(access, database.name())));
    }
    if (spec.sharedWith() != null || context.saved().containsKey(SharingStep.WAS_SHARED)) {
      save.put(SharingStep.WAS_SHARED, "");
      stages.add(sharing(spec, access, database));
    }
    var blueprint =
        new Blueprint(
            save,
            Outputs.of(database)
                .plus(
                    new Outputs(
                        Map.of(
                            LogicalDatabase.SERVER_REVISION,
                            Json.digest(access.server()).substring(0, 12))))
                .plus(LoginKind.placed(database.name(), isAdopted, database.region(), account)),
            stages,
            LoginKind.binding(spec, access, owner, context));
    if (isWithdrawn) {
      return LockStep.blueprint(blueprint, access, owner, context);
    }
    checkExtensions(spec, access, host);
    return blueprint;
  }

  @Override
  public Optional<ServerAccess> serverOf(LogicalDatabaseSpec spec, BlueprintContext context) {
    var account = context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class);
    return Optional.of(access(spec, context, account))
        .filter(
            _ -> server(spec).filter(it -> context.outputsOf(it).is(Outputs.WITHDRAWN)).isEmpty());
  }

  @Override
  public List<String> disown(StepContext context, Outputs account) {
    DatabaseStep.serverIn(context.ledger().entry())
        .map(it -> new ServerAccess(gateway, it, null))
        .ifPresent(it -> new OwnLogins(it, context.ledger().lineage()).disown(context));
    return List.of();
  }

  @Override
  public Optional<Sharing.Extent> sharedExtent(LogicalDatabaseSpec spec) {
    return Optional.of(new Sharing.Extent(IdentitySpec.Level.Read, ""));
  }

  private static Grantee owner(String database, String role, int connectionLimit) {
    return new Grantee(role, null, database, role, Grantee.Rights.OWN, false, connectionLimit);
  }

  private ServerAccess access(
      LogicalDatabaseSpec spec, BlueprintContext context, CloudAccount account) {
    var own = context.address();
    var secret = secret(spec).orElse(null);
    if (secret != null) {
      var login =
          new ServerSecret(secret.name(), context.outputsOf(secret).as(ObjectSnapshot.class))
              .login(account);
      return new ServerAccess(gateway, ServerSecret.server(login, own), login);
    }
    var reference =
        server(spec)
            .orElseThrow(
                () ->
                    Failure.invalid(
                        "spec.server",
                        "of " + own.describe() + " is not known",
                        "Add that object and its Database with -f."));
    var outputs = context.outputsOf(reference);
    if (outputs.as(Hosting.class).replica()) {
      throw Failure.invalid(
          "spec.server",
          reference + " is a replica, which takes no writes",
          "Name the Database that it follows.");
    }
    var address =
        new Address(
            own.installation(),
            outputs.text("accountId").orElse(""),
            reference.namespace(own.namespace()),
            reference.kind(),
            reference.localName());
    return new ServerAccess(gateway, Hosting.server(address, outputs), null);
  }

  /**
   * Whoever has the administrator's Secret is the server's owner, and may install any extension.
   */
  private static void checkExtensions(LogicalDatabaseSpec spec, ServerAccess access, Outputs host) {
    if (access.server().engine() == DatabaseSpec.Engine.mysql && !spec.extensions().isEmpty()) {
      throw Failure.invalid(
          "spec.extensions",
          access.server().name() + " runs MySQL, which has none",
          "Remove them.");
    }
    var allowed =
        Sets.union(Extensions.TRUSTED, Set.copyOf(host.as(Hosting.class).allowedExtensions()));
    for (var name : spec.extensions()) {
      if (access.given() == null && !allowed.contains(name)) {
        throw Failure.permanent(
            Reason.NotAllowed,
            "spec.extensions: "
                + access.server().name()
                + " does not allow "
                + name
                + Spelling.advice(name, allowed),
            "Remove it, or ask the server's owner to add it to its allowedExtensions.");
      }
    }
  }

  private static Stage copy(
      Reference original, ServerAccess access, Grantee owner, BlueprintContext context) {
    return new Stage(
        CopyStep.STAGE,
        made ->
            new CopyStep(
                access,
                original,
                context.references().get(original),
                access
                    .server()
                    .login(
                        owner.database(),
                        PasswordLoginStep.username(access, owner, made),
                        context.password().value())));
  }

  private static Stage sharing(
      LogicalDatabaseSpec spec, ServerAccess access, DatabaseOutputs database) {
    return new Stage(
        SharingStep.STAGE,
        _ ->
            new SharingStep(
                access,
                spec.sharedWith(),
                List.of(Address.parse(database.address())),
                mark ->
                    Optional.of(mark.namespace())
                        .filter(_ -> mark.database().equals(database.name())),
                true));
  }

  @Override
  public Blueprint removalBlueprint(LogicalDatabaseSpec spec, BlueprintContext context) {
    var role = SqlNames.of(context);
    var owner =
        owner(context.proven().text("name").orElse(requireNonNullElse(spec.name(), role)), role, 0);
    return new Blueprint(
        Map.of(),
        Outputs.NONE,
        List.of(
            new Stage(
                DatabaseStep.STAGE,
                _ -> new DropStep(gateway, owner, Boolean.TRUE.equals(spec.forceDestroy())))),
        _ -> Optional.empty());
  }

  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    return IamLogin.of(gateway, entry, outputs.as(DatabaseOutputs.class), identity);
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    var users = IamLogin.granted(all).stream().map(IamLogin::arn).distinct().sorted().toList();
    return users.isEmpty() ? List.of() : List.of(Statement.allow(List.of("rds-db:connect"), users));
  }

  @Override
  public Exercise exercise() {
    return new LoginExercise("a database in that instance", "server", Map.of("forceDestroy", true));
  }
}
