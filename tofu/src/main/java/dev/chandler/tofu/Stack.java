package dev.chandler.tofu;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The OpenTofu configuration of one stage of one object. */
public record Stack(Provider provider, List<Resource> resources, Map<String, Expression> outputs) {
  public Optional<Resource> resource(String address) {
    return resources.stream().filter(each -> each.address().equals(address)).findFirst();
  }
}
