package dev.chandler.sandbox.databricks;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The securables of one metastore. Their names are kept in lower case. */
record Metastore(Account account, String id) {
  /**
   * Returns the metastore that a call works in. On the accounts host, the path names it. On a
   * workspace host, it is the workspace's assigned metastore, as the call's cache sees it.
   */
  static Metastore of(Call call) {
    if (call.onAccount()) {
      return withId(call.account(), call.first());
    }
    return withId(call.account(), Assignments.seen(call));
  }

  static Metastore withId(Account account, String id) {
    if (account.table(Securable.Type.METASTORE.plural).find(id).isEmpty()) {
      throw Securable.Type.METASTORE.missing(id);
    }
    return new Metastore(account, id);
  }

  Securable self() {
    return new Securable(
        account,
        Securable.Type.METASTORE,
        account.table(Securable.Type.METASTORE.plural).find(id).orElseThrow());
  }

  String key(Securable.Type type, String name) {
    return id + "/" + type + "/" + name.toLowerCase(Locale.ROOT);
  }

  Optional<Securable> find(Securable.Type type, String name) {
    return account
        .table(type.plural)
        .find(key(type, name))
        .map(it -> new Securable(account, type, it));
  }

  Securable require(Securable.Type type, String name) {
    return find(type, name).orElseThrow(() -> type.missing(name));
  }

  List<Securable> all(Securable.Type type) {
    return account
        .table(type.plural)
        .all()
        .map(it -> new Securable(account, type, it))
        .filter(it -> it.text("metastore_id").equals(id))
        .toList();
  }

  /** Returns the securables of one type inside a catalog or a schema. */
  List<Securable> within(Securable parent, Securable.Type type) {
    return all(type).stream().filter(it -> it.name().startsWith(parent.name() + ".")).toList();
  }

  /** Returns the full name of the object to create. Throws if the name is invalid or taken. */
  String freeName(Call call, Securable.Type type, String prefix) {
    var name = call.required("name");
    if (!name.matches("[^./\\s]{1,255}")) {
      throw Refusal.invalid("'" + name + "' is not a valid name for a " + type.words + ".");
    }
    if (find(type, prefix + name).isPresent()) {
      throw new Refusal(
          400, type + "_ALREADY_EXISTS", type.words + " '" + name + "' already exists");
    }
    return prefix + name.toLowerCase(Locale.ROOT);
  }

  Securable add(Call call, Securable.Type type, String fullName) {
    var info =
        account
            .table(type.plural)
            .row(key(type, fullName))
            .put("name", fullName.substring(fullName.lastIndexOf('.') + 1))
            .put("full_name", fullName)
            .put("metastore_id", id);
    return new Securable(account, type, info).madeBy(call);
  }

  /** Returns the named securable, or throws unless the caller may see it. */
  Securable visible(Call call, Securable.Type type, String name) {
    var found = require(type, name);
    call.rights().requireSight(found);
    return found;
  }

  /**
   * Returns the securable named at the end of the path, or throws unless the caller may change it.
   */
  Securable managed(Call call, Securable.Type type) {
    var found = require(type, call.last());
    call.rights().requireControl(found);
    return found;
  }
}
