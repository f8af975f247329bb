"""A simulated cabin that renders labelled frames and drives. Needs the `simulator` extra and Mesa."""
