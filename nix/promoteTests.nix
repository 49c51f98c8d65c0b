{ promote }: promote "promoteTests" null
