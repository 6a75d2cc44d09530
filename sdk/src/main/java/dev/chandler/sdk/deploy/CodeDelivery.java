package dev.chandler.sdk.deploy;

import io.fabric8.kubernetes.api.model.Secret;

/** How a module's code reaches its pods. */
public sealed interface CodeDelivery {
  /**
   * The image with a JVM and this SDK, and no module. No registry has it until you put it there.
   */
  String STOCK_IMAGE = "localhost/chandler/module-runtime";

  /** What the pods run. */
  String image();

  /** The code, which a pod checks before it loads it. */
  ModuleArchive code();

  /** In an image of its own. */
  record InImage(String image, ModuleArchive code) implements CodeDelivery {}

  /** In a Secret, on the stock image. */
  record InSecret(String image, ModuleArchive code) implements CodeDelivery {
    /** All that a Secret holds. */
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

    /** One for each version, so that old pods keep theirs during an upgrade. */
    public String secret() {
      return "code-" + code.sha256().substring(0, 12);
    }
  }
}
