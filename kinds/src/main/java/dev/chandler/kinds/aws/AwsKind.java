package dev.chandler.kinds.aws;

import dev.chandler.core.Kind;
import java.util.List;

/** A kind whose calls to AWS are known beforehand, so that the rights for them can be checked. */
public interface AwsKind<S> extends Kind<S> {
  List<Need> needs();
}
