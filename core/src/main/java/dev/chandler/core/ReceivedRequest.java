package dev.chandler.core;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Map;

/**
 * A {@link Request} as its owner knows it.
 *
 * @param limits the most that the owner's {@code sharedWith} gives a user of another namespace
 */
public record ReceivedRequest(User user, Request request, Standing standing, Outputs limits) {

  /** How much of a request the owner's {@code sharedWith} now covers. */
  public enum Standing {
    PERMITTED,
    /** Only a part. */
    EXCESSIVE,
    /** None of it. */
    BARRED
  }

  /**
   * The object that made a request.
   *
   * @param revision the {@link Requests#revision} of its Ledger when the request was read
   * @param doubts how often it has {@linkplain Requests#doubt doubted} its owners
   * @param labels those of its namespace, which stand in for the namespace once that is deleted
   */
  public record User(
      Address address, String revision, int doubts, Map<String, String> labels, State state) {

    /** Only a live user is reconciled, and so gives up access by itself. */
    public enum State {
      LIVE,
      BEING_DELETED,
      /** The object has been deleted, and its resource was kept. */
      RETAINED
    }

    @JsonIgnore
    public boolean isLive() {
      return state == State.LIVE;
    }

    public boolean retained() {
      return state == State.RETAINED;
    }
  }

  public boolean permitted() {
    return standing == Standing.PERMITTED;
  }

  /**
   * Whether the owner must take away what the user still has. A live user that may keep a part is
   * left to narrow its own access, so that it keeps that part meanwhile.
   */
  public boolean mustBeRevoked() {
    return standing == Standing.BARRED || (standing == Standing.EXCESSIVE && !user.isLive());
  }
}
