package dev.chandler.importers.kinds.servers;

import com.google.common.base.Ascii;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Translator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** An {@code aws_db_instance} as a Database. */
public final class DatabaseTranslator implements Translator {
  private static final String KIND = "Database";
  private static final String TYPE = "aws_db_instance";
  private static final String SOURCE = "replicate_source_db";

  @Override
  public void draft(Drafts drafts) {
    var free = drafts.free(TYPE);
    var places = free.stream().map(Instance::place).collect(Collectors.toSet());
    for (var instance : free) {
      obstacle(instance, places, drafts)
          .ifPresentOrElse(
              why -> drafts.leave(instance, why),
              () -> {
                var server = new ServerDraft(drafts.adopt(KIND, instance, identifier(instance)));
                var group =
                    ParameterGroup.of(server.found(), "aws_db_parameter_group", drafts.estate());
                new DatabaseFields(server, group).write();
                new DatabaseOverrides(server).write();
                new DatabaseWeaknesses(server, group).list();
              });
    }
  }

  /** Only before version 5 of the provider is {@code id} the identifier too. */
  private static String identifier(Instance instance) {
    return Ascii.toLowerCase(instance.text("identifier"));
  }

  private static boolean isReplica(Instance instance) {
    return !instance.text(SOURCE).isEmpty();
  }

  /** Why an instance cannot move. A replica moves only with the whole chain of its sources. */
  private static Optional<String> obstacle(Instance instance, Set<String> free, Drafts drafts) {
    var seen = new HashSet<String>();
    var next = instance;
    while (ownObstacle(next).isEmpty() && isReplica(next) && seen.add(next.place())) {
      var source = sourceOf(next, drafts);
      if (source.isEmpty()) {
        return Optional.of(
            "is a replica of "
                + next.text(SOURCE)
                + ", which this import does not have in the same AWS account. Import the two together");
      }
      next = source.get();
      if (!free.contains(next.place())) {
        return Optional.of(replicaOfStaying(next));
      }
    }
    var last = next;
    return ownObstacle(last)
        .map(why -> last.place().equals(instance.place()) ? why : replicaOfStaying(last))
        .or(() -> Optional.of("is a replica of itself").filter(_ -> isReplica(last)));
  }

  private static String replicaOfStaying(Instance source) {
    return "is a replica of " + source.address() + ", which stays";
  }

  private static Optional<String> ownObstacle(Instance instance) {
    var found = new Attributes(instance);
    var engine = instance.text("engine");
    if (identifier(instance).isEmpty()) {
      return Optional.of("has no identifier");
    }
    if (!engine.matches("postgres|mysql|")) {
      return Optional.of("runs " + engine + ", and a Database is PostgreSQL or MySQL");
    }
    return Optional.of(
            "has a password that RDS rotates in Secrets Manager, after which the Database's Secret would be wrong. Replace manage_master_user_password with a password, apply that, and import again")
        .filter(
            _ ->
                found.isOn("manage_master_user_password")
                    || !instance.get("master_user_secret").isEmpty());
  }

  /** A source in the same region is named by its identifier or its ARN. */
  private static Optional<Instance> sourceOf(Instance replica, Drafts drafts) {
    var source = replica.text(SOURCE);
    var name = source.substring(source.lastIndexOf(':') + 1);
    var found = new Attributes(replica);
    return drafts.estate().where(TYPE, "identifier", name).stream()
        .filter(it -> source.startsWith("arn:") ? it.arn().equals(source) : found.isBeside(it))
        .filter(it -> drafts.accountIdOf(it).equals(drafts.accountIdOf(replica)))
        .findFirst();
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    new ServerDraft(draft).linkKey(drafts);
    if (isReplica(draft.main())) {
      var source = sourceOf(draft.main(), drafts).orElseThrow();
      draftOf(source, drafts)
          .ifPresentOrElse(
              it -> draft.set("replicaOf", it.name()),
              () -> drafts.drop(draft, replicaOfStaying(source)));
    } else if (!ServerPassword.hasSource(draft)) {
      var engine = DatabaseSpec.Engine.valueOf(draft.spec().path("engine").asText("postgres"));
      new ServerPassword(draft, drafts, "password", DatabaseKind.passwordForm(engine)).supply();
    }
  }

  /** An instance's object, unless it or one of its sources has been dropped. */
  private static Optional<Draft> draftOf(Instance instance, Drafts drafts) {
    return drafts
        .withArn(KIND, instance.arn())
        .or(
            () ->
                drafts.all().stream()
                    .filter(it -> it.kind().equals(KIND))
                    .filter(it -> it.main().place().equals(instance.place()))
                    .findFirst())
        .filter(_ -> sourceOf(instance, drafts).stream().allMatch(it -> moves(it, drafts)));
  }

  private static boolean moves(Instance instance, Drafts drafts) {
    return draftOf(instance, drafts).isPresent();
  }
}
