package dev.chandler.e2e.upgrade;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a release stored for an {@link Estate}, in a sandbox that has long gone.
 *
 * @param key the Ledger key, in Base64
 * @param ledgers the Secrets of {@code chandler-system} that hold a Ledger, or point to one
 * @param bucket the state bucket's objects by key, in Base64
 * @param names each object's cloud name, by {@code namespace/Kind/name}
 * @param secrets what pods were given, by {@code namespace/name}
 * @param store the Secret of a policy module's store
 */
record Sample(
    String key,
    List<Secret> ledgers,
    Map<String, String> bucket,
    Map<String, String> names,
    Map<String, Map<String, String>> secrets,
    Secret store) {
  static final Path FOLDER = Rig.CHECKOUT.resolve("e2e/src/test/resources/released");

  static Sample read(Path file) throws IOException {
    return Json.read(Files.readString(file), Sample.class);
  }

  static Sample of(Estate estate) {
    var system = estate.rig().kube().secrets().inNamespace(Api.NAMESPACE);
    var s3 = estate.rig().cloud().s3();
    var state =
        estate
            .rig()
            .kube()
            .resources(dev.chandler.api.Account.class)
            .withName("far")
            .require()
            .getSpec()
            .state()
            .bucket();
    var bucket = new TreeMap<String, String>();
    s3.listObjectsV2(it -> it.bucket(state))
        .contents()
        .forEach(
            object ->
                bucket.put(
                    object.key(),
                    Base64.getEncoder()
                        .encodeToString(
                            s3.getObjectAsBytes(it -> it.bucket(state).key(object.key()))
                                .asByteArray())));
    return new Sample(
        Secrets.content(system.withName("chandler-ledger-key").require()).get("key"),
        system.withLabel("chandler.dev/ledger").list().getItems().stream()
            .map(Sample::portable)
            .toList(),
        bucket,
        names(estate),
        estate.secrets(),
        portable(estate.store().require()));
  }

  static Map<String, String> names(Estate estate) {
    return estate.objects().stream()
        .filter(it -> it.status().name() != null)
        .collect(
            toMap(
                it ->
                    Strings.nullToEmpty(it.getMetadata().getNamespace())
                        + "/"
                        + it.getKind()
                        + "/"
                        + it.getMetadata().getName(),
                it -> it.status().name()));
  }

  private static Secret portable(Secret secret) {
    var metadata = secret.getMetadata();
    return secret
        .edit()
        .withNewMetadata()
        .withName(metadata.getName())
        .withLabels(metadata.getLabels())
        .withAnnotations(metadata.getAnnotations())
        .endMetadata()
        .build();
  }
}
