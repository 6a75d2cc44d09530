package dev.chandler.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The spec fields shared by all kinds that live in an AWS account, namespaced or not. */
public interface PlacedSpec extends ManagedSpec {
  String account();

  @Nullable String region();

  @Nullable String name();

  Map<String, String> tags();
}
