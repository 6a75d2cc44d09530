package dev.chandler.aws.logical;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.DatabaseUserSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.Sharing;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.Exercise;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A further login to one LogicalDatabase. It has one stage, so a plan shows all of an adoption. */
public record DatabaseUserKind(SqlServers gateway) implements LoginKind<DatabaseUserSpec> {
  private static final String LEVEL = "level";

  @Override
  public List<Reference> references(DatabaseUserSpec spec) {
    return List.of(CloudAccount.of(spec), database(spec));
  }

  @Override
  public Map<String, Reference> hosts(DatabaseUserSpec spec) {
    return Map.of("spec.database", database(spec));
  }

  private static Reference database(DatabaseUserSpec spec) {
    return new Reference(LogicalDatabaseKind.KIND, spec.database());
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    var database = spec.path("database").asText();
    return database.contains("/") ? database : namespace + "/" + database;
  }

  @Override
  public List<Problem> problems(DatabaseUserSpec spec) {
    return LoginKind.rules(spec).checkRotation(spec, spec.passwordSecret()).problems();
  }

  /** Also requires {@code spec.database}, which a Preset's defaults leave out. */
  @Override
  public List<Problem> problems(String name, DatabaseUserSpec spec) {
    return spec.database().isEmpty()
        ? List.of(new Problem("spec.database", "is required"))
        : problems(spec);
  }

  @Override
  public Optional<PasswordRules> passwordRules(DatabaseUserSpec spec) {
    return Optional.of(LoginKind.rules(spec, spec.passwordSecret(), true));
  }

  @Override
  public Set<String> accessFields() {
    return Set.of(LEVEL);
  }

  /** A lower level is a withdrawal. */
  @Override
  public ObjectNode narrowed(
      JsonNode applied, JsonNode wanted, Set<String> fields, LedgerEntry entry) {
    var spec = applied.<ObjectNode>deepCopy();
    var read = DatabaseUserSpec.Level.Read.name();
    return fields.contains(LEVEL) && wanted.path(LEVEL).asText().equals(read)
        ? spec.put(LEVEL, read)
        : spec;
  }

  @Override
  public DataRisks risks() {
    return DataRisks.NONE.and(
        Risk.NONE,
        """
        account name preset deletionPolicy adopt suspend secret database level connectionLimit
        passwordSecret rotateEvery rotationGrace
        """);
  }

  @Override
  public boolean hasUnfinishedCreate(LedgerEntry entry) {
    return entry.stages().containsKey(PasswordLoginStep.STAGE);
  }

  @Override
  public Blueprint blueprint(DatabaseUserSpec spec, BlueprintContext context) {
    var seen = context.outputsOf(database(spec));
    var database = seen.as(DatabaseOutputs.class);
    var access = new ServerAccess(gateway, database.server(), null);
    if (seen.is(Outputs.WITHDRAWN)) {
      var grantee = grantee(spec, context, 0);
      return LockStep.blueprint(blueprint(spec, context, grantee), access, grantee, context);
    }
    check(spec, context, database);
    return blueprint(
        spec, context, grantee(spec, context, database.connectionLimit(spec.connectionLimit())));
  }

  @Override
  public Blueprint removalBlueprint(DatabaseUserSpec spec, BlueprintContext context) {
    return blueprint(spec, context, grantee(spec, context, 0));
  }

  @Override
  public Optional<ServerAccess> serverOf(DatabaseUserSpec spec, BlueprintContext context) {
    return Optional.of(context.outputsOf(database(spec)))
        .filter(it -> !it.is(Outputs.WITHDRAWN))
        .map(this::serverIn);
  }

  private ServerAccess serverIn(Outputs database) {
    return new ServerAccess(gateway, database.as(DatabaseOutputs.class).server(), null);
  }

  @Override
  public List<String> disown(StepContext context, Outputs account) {
    var basis = requireNonNull(context.ledger().entry().basis());
    var server = serverIn(basis.outputsOf(database(basis.spec().as(DatabaseUserSpec.class))));
    new OwnLogins(server, context.ledger().lineage()).disown(context);
    return List.of();
  }

  @Override
  public List<Sharing.Extent> extentsOf(DatabaseUserSpec spec, Reference used) {
    return List.of(new Sharing.Extent(IdentitySpec.Level.valueOf(spec.level().name()), ""));
  }

  private static void check(
      DatabaseUserSpec spec, BlueprintContext context, DatabaseOutputs database) {
    if (spec.level() != DatabaseUserSpec.Level.Read
        && !database.isIn(context.address().namespace())) {
      throw DatabaseOutputs.readOnly("spec.level", database(spec));
    }
    if (database.tenant() == null) {
      ServerSecret.checkIsAllowed(
          database.server().host(),
          context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class));
    }
    if (context.proven().text("database").filter(it -> !it.equals(database.name())).isPresent()) {
      throw Failure.invalid(
          "spec.database",
          "this object's state holds a user of another database",
          "Name that database, or give the object another name.");
    }
  }

  private static Grantee grantee(
      DatabaseUserSpec spec, BlueprintContext context, int connectionLimit) {
    var database = context.outputsOf(database(spec)).as(DatabaseOutputs.class);
    return new Grantee(
        SqlNames.of(context),
        SqlNames.adopted(spec, context).orElse(null),
        database.name(),
        database.owner(),
        spec.level() == DatabaseUserSpec.Level.Read
            ? Grantee.Rights.READ
            : Grantee.Rights.READ_WRITE,
        false,
        connectionLimit);
  }

  private Blueprint blueprint(DatabaseUserSpec spec, BlueprintContext context, Grantee grantee) {
    var account = context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class);
    var database = context.outputsOf(database(spec)).as(DatabaseOutputs.class);
    var access = new ServerAccess(gateway, database.server(), null);
    var name = requireNonNullElse(grantee.adopted(), grantee.role());
    return new Blueprint(
        Map.of("name", grantee.role()),
        LoginKind.placed(name, grantee.adopted() != null, database.region(), account)
            .plus(new Outputs(Map.of("database", database.name()))),
        List.of(
            new Stage(
                PasswordLoginStep.STAGE,
                _ ->
                    new PasswordLoginStep(
                        access, database, grantee, context.password(), context.claim()))),
        LoginKind.binding(spec, access, grantee, context));
  }

  @Override
  public Exercise exercise() {
    return new LoginExercise("a user of that database", "database", Map.of(LEVEL, "ReadWrite"));
  }
}
