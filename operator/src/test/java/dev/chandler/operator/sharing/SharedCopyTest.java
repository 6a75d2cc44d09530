package dev.chandler.operator.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Api;
import dev.chandler.api.PolicySpec;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedCopyTest {
  private static final SharedCopy COPY =
      new SharedCopy(new ObjectKey("Bucket", "shop", "reports"), "billing");

  @Test
  void everyKindWithAPolicyCanBeBoundFromAnotherNamespace() {
    assertThat(
            AllKinds.OFFLINE.stream()
                .filter(it -> PolicySpec.class.isAssignableFrom(it.specType()))
                .map(KindType::name))
        .containsExactlyInAnyOrderElementsOf(AllKinds.SHARED_KEYS.keySet());
  }

  @Test
  void aTemplatesKeysStayWithTheOwner() {
    var copies = COPY.from(marked("shop", "reports-bucket", "Bucket/reports"));

    assertThat(copies)
        .map(Secrets::content)
        .containsExactly(Map.of("bucket", "b"), Map.of("BUCKET", "b"));
  }

  @Test
  void aSecretThatOnlyHasTheNameOfTheOwnersIsNotCopied() {
    assertThat(COPY.from(marked("shop", "reports-bucket", "Queue/other"))).isEmpty();
  }

  @Test
  void theLongestNamesFitAndStayApart() {
    var names =
        IntStream.range(140, Api.MAX_NAME_LENGTH - 1)
            .mapToObj(i -> "a".repeat(i) + ".b")
            .map(it -> SharedCopy.variablesSecret(new ObjectKey("Bucket", "n".repeat(63), it)))
            .toList();

    assertThat(names)
        .doesNotHaveDuplicates()
        .allMatch(it -> it.length() <= 253 && !it.contains(".-"));
  }

  @Test
  void aCopyIsKnownByItsNameAndMarkTogether() {
    var name = "shop.reports-bucket-shared-env";

    assertThat(SharedCopy.of(marked("billing", name, "Bucket/shop/reports"))).contains(COPY);
    assertThat(SharedCopy.of(marked("billing", name, "Bucket/shop/other"))).isEmpty();
    assertThat(SharedCopy.of(marked("billing", name, "Bucket/reports"))).isEmpty();
    assertThat(SharedCopy.of(marked("billing", "shop.a-cache-shared", "Cache/shop/a"))).isEmpty();
  }

  private static Secret marked(String namespace, String name, String mark) {
    return Secrets.of(namespace, name, Map.of("bucket", "b", "Bucket", "own", "token", "private"))
        .edit()
        .editMetadata()
        .addToAnnotations(Secrets.MADE_FOR, mark)
        .endMetadata()
        .build();
  }
}
