package dev.chandler.importers.kinds.servers;

import com.google.common.base.Ascii;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.Optional;

/** An {@code aws_elasticache_replication_group} as a Cache. */
public final class CacheTranslator implements Translator {
  private static final String NODE = "aws_elasticache_cluster";
  private static final String GROUP_ID = "replication_group_id";

  @Override
  public void draft(Drafts drafts) {
    for (var group : drafts.free("aws_elasticache_replication_group")) {
      obstacle(new Attributes(group))
          .ifPresentOrElse(why -> drafts.leave(group, why), () -> translate(group, drafts));
    }
    drafts.free(NODE).forEach(it -> drafts.leave(it, whyNotACache(it)));
    drafts
        .free("aws_elasticache_serverless_cache")
        .forEach(it -> drafts.leave(it, "is serverless, and a Cache is a replication group"));
  }

  private static Optional<String> obstacle(Attributes found) {
    if (found.text(GROUP_ID, "id").isEmpty()) {
      return Optional.of("has no " + GROUP_ID);
    }
    if (found.text("global_replication_group_id").isPresent()) {
      return Optional.of("is in a global datastore, which decides its engine and size");
    }
    if (!found.resource().get("user_group_ids").isEmpty()) {
      return Optional.of(
          "has clients that log in as the users of a user group, and a Cache has one token");
    }
    return found
        .text("engine_version_actual", "engine_version")
        .filter(it -> it.matches("[23]\\..*"))
        .map(it -> "runs Redis " + it + ", and a Cache needs 4.0 or later. Upgrade it first");
  }

  private static String whyNotACache(Instance node) {
    if (!node.text(GROUP_ID).isEmpty()) {
      return "is a node of replication group " + node.text(GROUP_ID) + ", which does not move";
    }
    return node.text("engine").equals("memcached")
        ? "runs Memcached, and a Cache is Valkey or Redis"
        : "is in no replication group, and a Cache is one. Make it the primary of a new group, and import that";
  }

  private static void translate(Instance group, Drafts drafts) {
    var found = new Attributes(group);
    var id = Ascii.toLowerCase(found.text(GROUP_ID, "id").orElseThrow());
    var server = new ServerDraft(drafts.adopt("Cache", group, id));
    var nodes = drafts.estate().where(NODE, GROUP_ID, id).stream().filter(found::isBeside).toList();
    nodes.forEach(server.draft()::take);
    var parameters = ParameterGroup.of(found, "aws_elasticache_parameter_group", drafts.estate());
    // The group's own count leaves out the nodes that were declared apart, until it is refreshed.
    new CacheFields(server, parameters, nodes.isEmpty()).write();
    server.set("auth", hasToken(server, drafts));
    listWeaknesses(server);
  }

  private static ServerPassword token(Draft draft, Drafts drafts) {
    return new ServerPassword(draft, drafts, "auth_token", CacheKind.TOKEN);
  }

  /**
   * The provider does not read whether there is a token, so a state with none may be that of a
   * cache which was imported, or given its token by hand.
   */
  private static Optional<Boolean> hasToken(ServerDraft server, Drafts drafts) {
    var found = server.found();
    if (found.isOff("transit_encryption_enabled")) {
      return Optional.of(false);
    }
    var isSet = found.text("auth_token").isPresent() || token(server.draft(), drafts).isWriteOnly();
    // Only the operator's reading of a live cache has this flag.
    return found
        .flag("auth_token_enabled")
        .or(() -> Optional.of(isSet).filter(_ -> isSet || found.wasMadeByChandler()));
  }

  private static void listWeaknesses(ServerDraft server) {
    var found = server.found();
    var spec = server.draft().spec();
    server.tightenIf(
        found.isOff("at_rest_encryption_enabled"),
        "is not encrypted at rest, and ElastiCache cannot change that. Move its clients to a new Cache");
    server.tightenIf(
        found.isOff("transit_encryption_enabled"),
        "has no TLS, and so no token. Set spec.tls to true with spec.overrides.transit_encryption_mode preferred. Once its clients use TLS, set that to required, and then spec.auth to true");
    server.tightenIf(
        found.isOn("transit_encryption_enabled") && !spec.path("auth").asBoolean(true),
        "has no token. Set spec.auth to true");
    server.tightenIf(
        found.text("transit_encryption_mode").filter("preferred"::equals).isPresent(),
        "takes connections without TLS. Set spec.overrides.transit_encryption_mode to required");
    server.tightenIf(
        spec.path("backupRetentionDays").asInt(1) == 0,
        "has no backups. Set spec.backupRetentionDays to 1 or more");
    var isAlone = spec.path("replicas").asInt(1) == 0;
    server.tightenIf(isAlone, "has no replica. Set spec.replicas to 1 or more");
    server.tightenIf(
        !isAlone && found.isOff("multi_az_enabled"),
        "does not fail over between zones. Set automatic_failover_enabled and multi_az_enabled to true in spec.overrides");
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    new ServerDraft(draft).linkKey(drafts);
    if (ServerPassword.hasSource(draft) || !draft.spec().path("auth").asBoolean(true)) {
      return;
    }
    var token = token(draft, drafts);
    var unusual = token.stated().filter(it -> !CacheKind.TOKEN.accepts(it));
    if (!draft.spec().has("auth")) {
      draft.remark(
          Remark.Kind.TASK,
          "may have a token, and none is known. If it has one, put it in a Secret under the key password, and name that in spec.passwordSecret. If it has none, consider setting spec.auth to true later");
    } else if (unusual.isPresent()) {
      // The provider allows more characters than AWS documents, and than passwordSecret may have.
      draft.set("secret.name", draft.keepSecret("db.auth_token", unusual.get()));
      draft.set("secret.adopt", true);
    } else {
      token.supply();
    }
  }
}
