package dev.chandler.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Address;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CloudNamesTest {
  @Provide
  Arbitrary<String> names() {
    var plain =
        Arbitraries.strings().withChars("ab1-.").ofMaxLength(80).map(middle -> "a" + middle + "z");
    return Arbitraries.oneOf(
        plain, Arbitraries.of("xn--a", "sthree", "amzn-s3-demo", "192.168.0.1", "1"));
  }

  @Property(seed = "1", tries = 500)
  void fitS3AndIam(@ForAll("names") String namespace, @ForAll("names") String name) {
    var derived = CloudNames.derive(null, new Address("prod", "1", namespace, "Bucket", name), 63);

    assertThat(derived)
        .matches("[a-z0-9]+(-[a-z0-9]+)+")
        .hasSizeBetween(3, 63)
        .doesNotStartWith("sthree-")
        .doesNotStartWith("amzn-s3-demo-");
  }

  @Property(seed = "2", tries = 500)
  void differWhereverTheAddressDoes(@ForAll("names") String a, @ForAll("names") String b) {
    var addresses =
        List.of(
            new Address("prod", "1", a + "-x", "Bucket", b),
            new Address("prod", "1", a, "Bucket", "x-" + b),
            new Address("prod", "1", a, "Bucket", "x." + b),
            new Address("prod", "1", a, "Identity", "x-" + b),
            new Address("prod", "2", a, "Bucket", "x-" + b),
            new Address("test", "1", a, "Bucket", "x-" + b));

    assertThat(addresses.stream().map(it -> CloudNames.derive("acme", it, 63)))
        .doesNotHaveDuplicates();
  }

  @Example
  void stayTheSameFromReleaseToRelease() {
    assertThat(
            CloudNames.derive(
                null, new Address("sandbox", "123456789012", "shop", "Bucket", "uploads"), 63))
        .isEqualTo("shop-uploads-fa87ba9e50ea");
  }
}
