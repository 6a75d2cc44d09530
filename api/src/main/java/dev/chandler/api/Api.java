package dev.chandler.api;

import java.util.Locale;
import java.util.regex.Pattern;

/** Names that are part of Chandler's public contract with Kubernetes. */
public final class Api {
  public static final String GROUP = "chandler.dev";
  public static final String VERSION = "v1";
  public static final String API_VERSION = GROUP + "/" + VERSION;
  public static final String CATEGORY = "chandler";

  /** The namespace in which the operator runs and keeps its state. */
  public static final String NAMESPACE = "chandler-system";

  /**
   * The namespace of the add-on operator, and of the Secrets and ConfigMaps that Addons refer to.
   */
  public static final String ADDON_NAMESPACE = "chandler-addons";

  /** The name of the operator's Deployment, service account, role and webhook configuration. */
  public static final String OPERATOR = "chandler";

  /** The pattern for the name of an installation or a shard. */
  public static final String INSTALLATION_NAME = "[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?";

  /**
   * The limit on an object's name. It leaves room for the suffixes in the names of the object's
   * Secrets.
   */
  public static final int MAX_NAME_LENGTH = 200;

  public static final String OBJECT_NAME = "^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$";

  /** The pattern for {@code name}, or {@code namespace/name} for an object in another namespace. */
  public static final String SHARED_NAME =
      "^([a-z0-9]([a-z0-9-]*[a-z0-9])?/)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$";

  /** What every {@link #certificatesFolder} starts with. */
  public static final String FIXED_FOLDERS = "/var/run/" + GROUP + "/";

  private static final Pattern NOT_IN_VARIABLE = Pattern.compile("[^A-Z0-9]");

  private Api() {}

  /** The name of the Secret whose keys a pod gets as files. */
  public static String filesSecret(String kind, String name) {
    return name + "-" + kind.toLowerCase(Locale.ROOT);
  }

  /** The name of the Secret whose keys a pod gets as environment variables. */
  public static String variablesSecret(String kind, String name) {
    return filesSecret(kind, name) + "-env";
  }

  /** The name of the Secret with the certificate files that a binding's URLs point to. */
  public static String certificatesSecret(String kind, String name) {
    return filesSecret(kind, name) + "-ca";
  }

  /**
   * The folder in which a pod finds the files of the {@link #certificatesSecret}. It does not
   * depend on the name that the pod gives the binding.
   */
  public static String certificatesFolder(String kind, String name) {
    return FIXED_FOLDERS + filesSecret(kind, name);
  }

  /**
   * Spells a key or a binding's name as part of an environment variable's name. For example, {@code
   * db.user} becomes {@code DB_USER}.
   */
  public static String variable(String text) {
    return NOT_IN_VARIABLE.matcher(text.toUpperCase(Locale.ROOT)).replaceAll("_");
  }
}
