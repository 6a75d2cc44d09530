package dev.chandler.aws.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Installation;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.Reason;
import dev.chandler.core.RemoteLedgerStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/**
 * Keeps Ledgers in S3, each under its address, with conditional writes.
 *
 * <p>The object {@code <installation>/owner} names the one cluster that may write them.
 */
record S3LedgerStore(StateBucket home, Installation installation, Aws aws)
    implements RemoteLedgerStore {
  private static final String MOVED_BY = "moved-by";

  private record Item(SdkBytes content, String tag, Map<String, String> metadata) {}

  @Override
  public Optional<Stored> read(Address address) {
    return get(address.path())
        .map(
            item ->
                new Stored(
                    Base64.getEncoder().encodeToString(item.content().asByteArray()), item.tag()));
  }

  @Override
  public String write(Address address, String sealed, @Nullable String expected) {
    checkOwned();
    return put(address.path(), Base64.getDecoder().decode(sealed), expected, Map.of());
  }

  @Override
  public void delete(Address address, String expected) {
    checkOwned();
    try {
      aws.s3(home.connection())
          .deleteObject(
              request -> request.bucket(home.bucket()).key(address.path()).ifMatch(expected));
    } catch (SdkException e) {
      throw failure("deleting", e);
    }
  }

  @Override
  public String url() {
    return "s3://" + home.bucket();
  }

  @Override
  public void receive(Address address, String sealed) {
    var existing = get(address.path());
    if (existing
        .filter(it -> !installation.cluster().equals(it.metadata().get(MOVED_BY)))
        .isPresent()) {
      throw Failure.permanent(
          Reason.StateConflict,
          "Both this cluster and s3://" + home.bucket() + " have state for " + address.path(),
          "Neither has been changed. Delete the one that is wrong.");
    }
    put(
        address.path(),
        Base64.getDecoder().decode(sealed),
        existing.map(Item::tag).orElse(null),
        Map.of(MOVED_BY, installation.cluster()));
  }

  @Override
  public List<Address> list() {
    try {
      var pages =
          aws.s3(home.connection())
              .listObjectsV2Paginator(
                  request -> request.bucket(home.bucket()).prefix(installation.name() + "/"));
      return pages.contents().stream()
          .map(S3Object::key)
          .filter(Address::isPath)
          .map(Address::parse)
          .toList();
    } catch (SdkException e) {
      throw failure("listing", e);
    }
  }

  @Override
  public boolean isOwned() {
    var owner = get(ownerKey());
    if (owner.isEmpty()) {
      put(ownerKey(), installation.cluster().getBytes(UTF_8), null, Map.of());
    }
    return owner.map(it -> it.content().asUtf8String().equals(installation.cluster())).orElse(true);
  }

  @Override
  public void takeOver() {
    put(
        ownerKey(),
        installation.cluster().getBytes(UTF_8),
        get(ownerKey()).map(Item::tag).orElse(null),
        Map.of());
  }

  private void checkOwned() {
    if (!isOwned()) {
      throw Failure.temporary("Another cluster has taken over the state");
    }
  }

  private String ownerKey() {
    return installation.name() + "/owner";
  }

  /**
   * Empty only if the key is missing. A missing bucket or a denial is an error, since it does not
   * show whether the Ledger exists.
   */
  private Optional<Item> get(String key) {
    try {
      var reply =
          aws.s3(home.connection())
              .getObjectAsBytes(request -> request.bucket(home.bucket()).key(key));
      return Optional.of(
          new Item(
              SdkBytes.fromByteArray(reply.asByteArray()),
              reply.response().eTag(),
              reply.response().metadata()));
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (SdkException e) {
      throw failure("reading", e);
    }
  }

  private String put(
      String key, byte[] bytes, @Nullable String expected, Map<String, String> metadata) {
    var request =
        PutObjectRequest.builder()
            .bucket(home.bucket())
            .key(key)
            .metadata(metadata)
            .ifMatch(expected)
            .ifNoneMatch(expected == null ? "*" : null);
    if (home.kmsKeyArn() != null) {
      request.serverSideEncryption(ServerSideEncryption.AWS_KMS).ssekmsKeyId(home.kmsKeyArn());
    }
    try {
      return aws.s3(home.connection())
          .putObject(request.build(), RequestBody.fromBytes(bytes))
          .eTag();
    } catch (SdkException e) {
      throw failure("writing", e);
    }
  }

  private Failure failure(String doing, SdkException e) {
    var raced = AwsErrors.status(e) == 412 || AwsErrors.status(e) == 409;
    return raced
        ? LedgerStore.conflict()
        : Failure.temporary(AwsErrors.describe(doing + " state in s3://" + home.bucket(), e));
  }
}
