/** Which part of a list to fetch. */
export interface PageQuery {
  /** The page, from 1. */
  page: number;
  /** Items a page. */
  limit: number;
}

/** Where a page stands in its list. */
export interface Pagination extends PageQuery {
  /** Items on all pages. */
  total: number;
  /** Whether a later page exists. */
  hasMore: boolean;
}
