package dev.chandler.api;

import java.util.Locale;
import java.util.regex.Pattern;

/** Names that are part of Chandler's public contract with Kubernetes. */
public final class Api {
  public static final String GROUP = "chandler.dev";
  public static final String VERSION = "v1";
  public static final String API_VERSION = GROUP + "/" + VERSION;
  public static final String CATEGORY = "chandler";

  /** Where the operator runs, and keeps its state. */
  public static final String NAMESPACE = "chandler-system";

  /** Where the add-on operator runs, and where the Secrets and ConfigMaps that Addons name are. */
  public static final String ADDON_NAMESPACE = "chandler-addons";

  /** The name of the operator's Deployment, service account, role and webhook configuration. */
  public static final String OPERATOR = "chandler";

  /** The form of an installation's name, and of a shard's. */
  public static final String INSTALLATION_NAME = "[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?";

  /** Leaves room for the suffix that a Secret's name adds. */
  public static final int MAX_NAME_LENGTH = 200;

  public static final String OBJECT_NAME = "^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$";

  /** An object's name, with its namespace first if that is another. */
  public static final String SHARED_NAME =
      "^([a-z0-9]([a-z0-9-]*[a-z0-9])?/)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$";

  /** What every {@link #certificatesFolder} starts with. */
  public static final String FIXED_FOLDERS = "/var/run/" + GROUP + "/";

  private static final Pattern NOT_IN_VARIABLE = Pattern.compile("[^A-Z0-9]");

  private Api() {}

  /** The Secret whose keys a pod gets as files. */
  public static String filesSecret(String kind, String name) {
    return name + "-" + kind.toLowerCase(Locale.ROOT);
  }

  /** The Secret whose keys a pod gets as variables. */
  public static String variablesSecret(String kind, String name) {
    return filesSecret(kind, name) + "-env";
  }

  /** The Secret with the certificates that a wired pod's URLs name. */
  public static String certificatesSecret(String kind, String name) {
    return filesSecret(kind, name) + "-ca";
  }

  /** Where a pod finds the files of that Secret, whatever it has named the binding. */
  public static String certificatesFolder(String kind, String name) {
    return FIXED_FOLDERS + filesSecret(kind, name);
  }

  /** The spelling of a key, or of a binding's name, inside a variable's name. */
  public static String variable(String text) {
    return NOT_IN_VARIABLE.matcher(text.toUpperCase(Locale.ROOT)).replaceAll("_");
  }
}
