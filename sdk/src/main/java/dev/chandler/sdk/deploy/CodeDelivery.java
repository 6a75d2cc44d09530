package dev.chandler.sdk.deploy;

import io.fabric8.kubernetes.api.model.Secret;

/** How a module's code reaches its pods. */
public sealed interface CodeDelivery {
  /**
   * The image with a JVM and this SDK, but no module. The image is in no registry until you push it
   * to one.
   */
  String STOCK_IMAGE = "localhost/chandler/module-runtime";

  /** Returns the image that the pods run. */
  String image();

  /** Returns the module's code. A pod verifies its checksum before loading it. */
  ModuleArchive code();

  /** The code is built into the module's own image. */
  record InImage(String image, ModuleArchive code) implements CodeDelivery {}

  /** The code is in a Secret, which pods of the stock image mount. */
  record InSecret(String image, ModuleArchive code) implements CodeDelivery {
    /** The size limit of a Secret. */
    public static final int MAX_BYTES = 1 << 20;

    public InSecret {
      if (code.size() > MAX_BYTES) {
        throw new IllegalArgumentException(
            "The module and its libraries take %d KiB compressed, and a Secret holds 1024. Ship it as an image"
                .formatted(Math.ceilDiv(code.size(), 1024)));
      }
    }

    /** Whether a Secret holds some version of a module's code. */
    public static boolean isCode(Secret secret) {
      return secret.getData().containsKey(ModuleArchive.FILE);
    }

    /**
     * Returns the Secret's name. Each version of the code has its own Secret, so that old pods keep
     * their code during an upgrade.
     */
    public String secret() {
      return "code-" + code.sha256().substring(0, 12);
    }
  }
}
