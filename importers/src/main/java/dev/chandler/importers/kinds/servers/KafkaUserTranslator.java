package dev.chandler.importers.kinds.servers;

import dev.chandler.aws.kafka.KafkaUserKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The SCRAM secrets of the clusters that move, as KafkaUsers. It runs after the clusters' own. */
public final class KafkaUserTranslator implements Translator {
  private static final String SECOND_LOGIN = "+2";

  @Override
  public void draft(Drafts drafts) {
    var free =
        drafts.free("aws_secretsmanager_secret").stream()
            .map(Instance::place)
            .collect(Collectors.toSet());
    for (var cluster : clusters(drafts)) {
      for (var login : ScramLogin.of(cluster.main(), drafts.estate())) {
        if (free.remove(login.secret().place())) {
          obstacle(login, drafts)
              .ifPresentOrElse(
                  why -> login.parts().forEach(it -> drafts.leave(it, why)),
                  () -> translate(login, cluster, drafts));
        }
      }
    }
  }

  private static List<Draft> clusters(Drafts drafts) {
    return drafts.all().stream()
        .filter(it -> it.kind().equals(KafkaClusterTranslator.KIND))
        .toList();
  }

  private static Optional<String> obstacle(ScramLogin login, Drafts drafts) {
    var name = login.secret().text("name");
    if (login.name().isEmpty()) {
      return Optional.of(
          "is of a SCRAM user that goes on working, but a KafkaUser's secret must be named "
              + login.prefix()
              + "NAME");
    }
    if (name.endsWith(SECOND_LOGIN)
        || !drafts.estate().where(login.secret().type(), "name", name + SECOND_LOGIN).isEmpty()) {
      return Optional.of(
          "is of a KafkaUser that has two logins. Declare it again from its former manifest");
    }
    if (login.isRotated()) {
      return Optional.of(
          "is of a SCRAM user whose password Secrets Manager rotates, after which a KafkaUser's Secret would be wrong");
    }
    return login
        .content()
        .filter(
            it ->
                !KafkaUserKind.accepts(it.path("username").asText(), it.path("password").asText()))
        .map(_ -> "is of a SCRAM user whose name or password a KafkaUser cannot have");
  }

  private static void translate(ScramLogin login, Draft cluster, Drafts drafts) {
    var user = drafts.adopt("KafkaUser", login.secret(), login.name().orElseThrow());
    login.parts().forEach(user::take);
    user.set("kafkaCluster", cluster.name());
    user.copyOverrides(KafkaUserKind.OVERRIDES, Map.of("recovery_window_in_days", 0));
    login
        .content()
        .ifPresent(
            content ->
                List.of("username", "password")
                    .forEach(key -> user.keepSecret(key, content.path(key).asText())));
    if (new Attributes(login.secret()).wasChandlers()) {
      user.remark(
          Remark.Kind.TASK,
          "has ACLs that no state shows. Copy spec.topics and spec.groups from its former manifest");
    }
  }

  @Override
  public void link(Draft user, Drafts drafts) {
    var cluster = user.spec().path("kafkaCluster").asText();
    if (clusters(drafts).stream().noneMatch(it -> it.name().equals(cluster))) {
      drafts.drop(user, "is a SCRAM user of a cluster that stays");
    } else if (!ServerPassword.hasSource(user)) {
      user.set("passwordSecret", user.secretName());
      if (user.secret().isEmpty()) {
        user.remark(
            Remark.Kind.TASK,
            "its login is not known. Create Secret "
                + user.secretName()
                + " with the keys username and password, as "
                + user.main().text("name")
                + " in Secrets Manager has them");
      }
    }
  }
}
