package dev.chandler.tofu;

/**
 * A provider block. Equal blocks share one running process, so keep what varies between objects
 * (region, tags) on the resources.
 *
 * @param source such as {@code registry.terraform.io/hashicorp/aws}
 */
public record Provider(String source, String version, Block settings) {
  public String name() {
    return source.substring(source.lastIndexOf('/') + 1);
  }
}
