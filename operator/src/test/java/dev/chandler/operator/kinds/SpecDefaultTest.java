package dev.chandler.operator.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.manifests.KindType;
import org.junit.jupiter.api.Test;

class SpecDefaultTest {
  /** Anything more would hide a Preset's default, or keep a throwaway object as if asked to. */
  @Test
  void anObjectWithNoSpecIsStoredWithNoBuiltInDefault() {
    assertThat(AllKinds.OFFLINE.all())
        .filteredOn(KindType::isCloud)
        .allSatisfy(
            kind ->
                assertThat(kind.schema().at("/properties/spec/default").fieldNames())
                    .toIterable()
                    .as(kind.name())
                    .contains("account")
                    .isSubsetOf("account", "lakehouse"));
  }
}
