package dev.chandler.operator.environment;

import dev.chandler.manifests.ObjectKey;

/** A Secret or a ConfigMap in a pod's namespace. */
public record Source(String kind, String name) {
  public static final String SECRET = "Secret";
  public static final String CONFIG_MAP = "ConfigMap";

  public static Source secret(String name) {
    return new Source(SECRET, name);
  }

  public static Source configMap(String name) {
    return new Source(CONFIG_MAP, name);
  }

  public boolean isConfigMap() {
    return kind.equals(CONFIG_MAP);
  }

  public ObjectKey in(String namespace) {
    return new ObjectKey(kind, namespace, name);
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
