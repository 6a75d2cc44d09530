package dev.chandler.core.kind;

import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;

/** A kind whose Secret can hold short-lived credentials, which the operator renews. */
public interface IssuesCredentials<S> extends Kind<S> {
  /** Gets new credentials from the cloud, on the terms in {@link Binding#lease}. */
  TemporaryCredentials issue(Outputs terms);
}
