package dev.chandler.sandbox.elasticache;

import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import java.util.List;
import java.util.stream.Stream;

/** The parameter groups of an account: its custom groups, and AWS's default ones. */
record ParameterCatalog(Api api, Store<ParameterGroup> custom) {
  List<ParameterGroup> in(Scope scope) {
    return Stream.concat(ParameterGroup.DEFAULTS.stream(), custom.list(scope).stream()).toList();
  }

  ParameterGroup get(Scope scope, String name) {
    return custom
        .find(scope, name)
        .or(() -> ParameterGroup.DEFAULTS.stream().filter(it -> it.name().equals(name)).findFirst())
        .orElseThrow(() -> ResourceType.PARAMETER_GROUP.notFound(api, name));
  }
}
