package dev.chandler.aws.logical;

import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.core.Action;
import dev.chandler.core.Lineage;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;

/** The logins in one server whose marks name an object. */
record OwnLogins(ServerAccess access, Lineage lineage) {
  /**
   * The name that the object's logins are derived from, as a value to save. Empty if it has none.
   */
  Map<String, String> findName() {
    return find().stream()
        .findFirst()
        .map(it -> Map.of("name", it.mark().orElseThrow().role()))
        .orElse(Map.of());
  }

  /** Removes the marks. The logins keep their passwords and their rights. */
  void disown(StepContext context) {
    var own = find();
    access.checkOwns(own, context);
    access.apply(
        context,
        own.stream()
            .map(
                it ->
                    SqlChange.of(
                        Action.Verb.UPDATE,
                        "login " + it.name(),
                        admin -> access.dialect().mark(admin, it.name(), null)))
            .toList());
  }

  private List<FoundLogin> find() {
    if (access.hasGone()) {
      return List.of();
    }
    var marked =
        access.read(
            lineage.current().namespace(),
            admin -> {
              access.dialect().checkServer(admin);
              return access.dialect().markedLogins(admin);
            });
    return marked.stream()
        .filter(it -> it.mark().filter(mark -> lineage.isOwner(mark.owner())).isPresent())
        .toList();
  }
}
