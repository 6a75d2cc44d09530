package dev.chandler.cli.operate;

import dev.chandler.core.CommandFailure;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerKey;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.operator.ledger.KeySecret;
import dev.chandler.reconciler.ledger.Ledgers;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler state change-key}. */
@Command(
    name = "change-key",
    description =
        "Encrypts all state under a new key, while everything keeps running. It reads state in S3 with your own AWS credentials. If it is cut short, run it again with the same file.")
final class ChangeKeyCommand implements Callable<Integer> {
  /**
   * The most rounds of re-encryption. Few are needed, since an operator writes with the old key
   * only until it reads a Ledger that has the new one.
   */
  private static final int MOST_ROUNDS = 10;

  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--key-file",
      required = true,
      paramLabel = "FILE",
      description = "The new key. If there is no such file, a key is made and written there first.")
  Path keyFile;

  @Override
  public Integer call() throws IOException {
    try (var client = cluster.connect(Optional.empty())) {
      checkAllOpen(ClusterLedgers.asAdministrator(client));
      var key = key();
      var isNew = !new KeySecret(client).read().current().equals(key);
      new KeySecret(client).change(key);
      var ledgers = ClusterLedgers.asAdministrator(client);
      for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!resealAny(ledgers)) {
          spec.commandLine()
              .getOut()
              .println(
                  (isNew ? "" : "That was the key already. ")
                      + "This cluster's state is under the key in "
                      + keyFile
                      + ". Back that up, and keep the old key for as long as you keep older backups.");
          return CommandLine.ExitCode.OK;
        }
      }
    }
    throw new CommandFailure(
        "the key is changed, but some state could not be written under it yet. Nothing is lost. Run this again with the same file.");
  }

  private static void checkAllOpen(Ledgers ledgers) {
    for (var listed : ledgers.list()) {
      try {
        var _ = ledgers.open(listed.address());
      } catch (Failure failure) {
        throw new CommandFailure(
            "the key was not changed, since the state of "
                + listed.address().describe()
                + " cannot be read: "
                + failure.advice());
      }
    }
  }

  private String key() throws IOException {
    if (Files.notExists(keyFile)) {
      Files.writeString(
          Files.createFile(
              keyFile,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
          LedgerKey.generate(),
          StandardOpenOption.SYNC);
    }
    try {
      return new LedgerKey.Ring(Files.readString(keyFile).replace("\uFEFF", "").strip(), List.of())
          .current();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new CommandFailure(
          keyFile
              + " does not hold a Ledger key, which is 32 bytes in Base64. Name a file that does not exist to have one made.");
    }
  }

  /**
   * Re-encrypts the Ledgers, and returns whether any needed it. A standby cluster leaves the state
   * in S3 to the cluster that owns it.
   */
  private static boolean resealAny(Ledgers ledgers) {
    var any = false;
    for (var listed : ledgers.list()) {
      try {
        any |=
            listed.remote().map(ledgers::owns).orElse(true)
                && ledgers.open(listed.address()).reseal();
      } catch (Failure failure) {
        if (!failure.isTemporary()) {
          throw failure;
        }
        any = true;
      }
    }
    return any;
  }
}
