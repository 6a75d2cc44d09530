package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.Kube;
import java.time.InstantSource;
import java.util.function.Supplier;

/** The outside systems that an Addon's steps call. */
public interface AddonGateways {
  /** The gateways for every process except the add-on operator. Every method throws. */
  AddonGateways NONE =
      new AddonGateways() {
        @Override
        public Helm helm() {
          throw absent();
        }

        @Override
        public Kube kube() {
          throw absent();
        }

        @Override
        public InstantSource clock() {
          throw absent();
        }
      };

  Helm helm();

  /** Returns a new Kube each time, because a Kube caches which kinds the cluster serves. */
  Kube kube();

  InstantSource clock();

  static AddonGateways of(Helm helm, Supplier<Kube> kubes, InstantSource clock) {
    record Connected(Helm helm, Supplier<Kube> kubes, InstantSource clock)
        implements AddonGateways {
      @Override
      public Kube kube() {
        return kubes.get();
      }
    }
    return new Connected(helm, kubes, clock);
  }

  private static IllegalStateException absent() {
    return new IllegalStateException("Only the add-on operator runs an Addon's steps");
  }
}
