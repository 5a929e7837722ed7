MODULE Relay;
  IMPORT Words;
  CONST Again* = Words.World;
END Relay.
