MODULE Store;
  VAR item*: POINTER TO RECORD value*: INTEGER END;

  PROCEDURE Value*(): INTEGER;
    RETURN item.value
  END Value;

BEGIN
  NEW(item)
END Store.
