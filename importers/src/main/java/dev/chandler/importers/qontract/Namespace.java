package dev.chandler.importers.qontract;

import java.util.LinkedHashMap;
import java.util.Map;

/** A namespace file: where its entries' Secrets are, and the tags that it gives their resources. */
record Namespace(String cluster, String name, Map<String, String> tags) {
  static Namespace of(Field file, Tree tree) {
    var name = file.get("name").requiredText();
    var reference = file.get("cluster").required();
    var cluster = reference.isPresent() ? tree.follow(reference).get("name").requiredText() : "";
    var app = tree.follow(file.get("app"));
    var environment = tree.follow(file.get("environment"));
    var tags = new LinkedHashMap<String, String>();
    tags.put("managed_by_integration", "terraform_resources");
    tags.put("cluster", cluster);
    tags.put("namespace", name);
    environment.get("name").text().ifPresent(it -> tags.put("environment", it));
    app.get("name").text().ifPresent(it -> tags.put("app", it));
    app.get("appCode").text().ifPresent(it -> tags.put("app-code", it));
    environment
        .get("costCenter")
        .or(app.get("costCenter"))
        .text()
        .ifPresent(it -> tags.put("cost-center", it));
    environment.get("servicePhase").text().ifPresent(it -> tags.put("service-phase", it));
    return new Namespace(cluster, name, tags);
  }

  /** Returns {@code cluster/name}, which identifies the namespace even if two files describe it. */
  String key() {
    return cluster + "/" + name;
  }
}
