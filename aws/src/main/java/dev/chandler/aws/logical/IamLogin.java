package dev.chandler.aws.logical;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import dev.chandler.aws.LoginStep;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Lineage;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.rds.RdsUtilities;

/**
 * An Identity's login to a LogicalDatabase. It has no password: the pod signs a token with its
 * role's credentials.
 *
 * @param name the database as the Identity's spec names it
 * @param account the AWS account of the Identity
 */
record IamLogin(
    ServerAccess access,
    String name,
    DatabaseOutputs database,
    Grantee grantee,
    String account,
    boolean isLocal)
    implements Access {

  static IamLogin of(
      SqlServers gateway, IdentitySpec.Access entry, DatabaseOutputs database, Lineage lineage) {
    var identity = lineage.first();
    var user =
        new Address(
            identity.installation(),
            identity.cloudAccount(),
            identity.namespace(),
            identity.kind(),
            identity.name() + "@" + database.owner());
    return new IamLogin(
        new ServerAccess(gateway, database.server(), null),
        requireNonNull(entry.database()),
        database,
        new Grantee(
            SqlNames.of(user),
            null,
            database.name(),
            database.owner(),
            entry.level().writes() ? Grantee.Rights.READ_WRITE : Grantee.Rights.READ,
            true,
            database.connectionLimit(null)),
        identity.cloudAccount(),
        database.isIn(lineage.current().namespace()));
  }

  /** The logins among an Identity's access that it may have. */
  static List<IamLogin> granted(List<Access> all) {
    return all.stream()
        .flatMap(it -> it instanceof IamLogin login ? Stream.of(login) : Stream.empty())
        .filter(it -> it.refusal().isEmpty())
        .toList();
  }

  String username() {
    return access.dialect().loginNames(grantee).getFirst();
  }

  String arn() {
    return database.server().iam() + username();
  }

  @Override
  public String describe() {
    return "database " + database.name();
  }

  @Override
  public Optional<Failure> refusal() {
    var server = database.server();
    var reference = new Reference(LogicalDatabaseKind.KIND, name);
    if (database.tenant() == null) {
      return refused(
          reference + " has a serverSecret, and an IAM login needs a Database",
          "Use a DatabaseUser.");
    }
    if (server.iam() == null) {
      return refused(
          server.name() + " does not take IAM logins yet",
          "Its owner must set its spec.iamAuthentication, which waits for the maintenance window unless spec.applyImmediately is set.");
    }
    if (!server.iam().contains(":" + account + ":")) {
      return refused(server.name() + " is in another AWS account", "Use a DatabaseUser.");
    }
    return Optional.of(DatabaseOutputs.readOnly("spec.access", reference))
        .filter(_ -> !isLocal && grantee.rights() != Grantee.Rights.READ);
  }

  private static Optional<Failure> refused(String cause, String fix) {
    return Optional.of(Failure.permanent(Reason.NotAllowed, "spec.access: " + cause, fix));
  }

  @Override
  public Map<String, String> files(String folder) {
    var server = database.server();
    var prefix = "rds." + name.replace('/', '.') + ".";
    var location = "://" + server.host() + ":" + server.port() + "/" + database.name();
    var url =
        server.engine() == DatabaseSpec.Engine.mysql
            ? "jdbc:mysql" + location + "?sslMode=REQUIRED"
            : "jdbc:postgresql"
                + location
                + (server.authority() == null
                    ? "?sslmode=require"
                    : "?sslmode=verify-full&sslrootcert="
                        + folder
                        + "/"
                        + prefix
                        + SecretKeys.AUTHORITY);
    var files = new TreeMap<String, String>();
    files.put(prefix + "host", server.host());
    files.put(prefix + "port", Integer.toString(server.port()));
    files.put(prefix + "database", database.name());
    files.put(prefix + "username", username());
    files.put(prefix + "aws_region", database.region());
    files.put(prefix + "jdbc-url", url);
    Optional.ofNullable(server.authority())
        .ifPresent(it -> files.put(prefix + SecretKeys.AUTHORITY, it));
    return files;
  }

  @Override
  public void prove(Aws aws, Connection connection, AwsCredentialsProvider role) {
    var server = database.server();
    var token =
        RdsUtilities.builder()
            .region(Region.of(database.region()))
            .credentialsProvider(role)
            .build()
            .generateAuthenticationToken(
                it -> it.hostname(server.host()).port(server.port()).username(username()));
    var login = server.login(database.name(), username(), token);
    switch (access
        .gateway()
        .attempt(server, login, Address.parse(database.address()).namespace())) {
      case LoginStep.Accepted _ -> {}
      case LoginStep.NoAnswer it ->
          throw Failure.temporary(
              "Logging in to " + server.name() + " with IAM, the operator " + it.why());
      // IAM takes seconds to show a new policy everywhere, and the server refuses the token
      // meanwhile.
      default ->
          throw Failure.notYetVisible(server.name() + " refuses the IAM login of " + username())
              .withFixIfItLasts(
                  "Check that the Account's permissions boundary allows rds-db:connect. chandler account bootstrap writes one that does.");
    }
  }
}
