package dev.chandler.aws.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.Set;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AclsTest {
  private static Set<AclBinding> onOrders(AclPermissionType permission) {
    return Set.of(
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, "orders", PatternType.PREFIXED),
            new AccessControlEntry("User:a", "*", AclOperation.READ, permission)));
  }

  @ParameterizedTest
  @CsvSource({
    "CREATE, ALLOW, WIDENS_ACCESS",
    "DELETE, ALLOW, TAKES_ACCESS_AWAY",
    "CREATE, DENY, TAKES_ACCESS_AWAY",
    "DELETE, DENY, WIDENS_ACCESS"
  })
  void aDenyIsMarkedAsTheOppositeOfAnAllow(
      Action.Verb verb, AclPermissionType permission, Impact impact) {
    assertThat(Acls.actions(verb, onOrders(permission)))
        .flatExtracting(Action::impacts)
        .containsExactly(impact);
  }

  @Test
  void onlyTheFirstAclOnAPrefixShutsOthersOut() {
    var added = onOrders(AclPermissionType.ALLOW);

    assertThat(Acls.closings(added, Set.of()))
        .flatExtracting(Action::impacts)
        .containsExactly(Impact.TAKES_ACCESS_AWAY);
    assertThat(Acls.closings(added, Acls.fence())).isEmpty();
  }
}
