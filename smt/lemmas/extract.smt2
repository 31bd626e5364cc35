(define-fun extract.of_extract () Bool
  (=> (and (is-slice i n) (is-slice j p) (bvule (bvadd j p) n)) (= (slice (slice x i n) j p) (slice x (bvadd i j) p))))
(define-fun extract.of_concat () Bool
  (=> (and (is-slice i n) (is-width p))
      (= (slice (join x y p) i n)
         (ite (bvuge i p) (slice x (bvsub i p) n)
              (ite (bvule (bvadd i n) p) (slice y i n)
                   (join (slice x zero (bvsub (bvadd i n) p)) (slice y i (bvsub p i)) (bvsub p i)))))))
(define-fun smaller ((v Word) (w Word)) Word (ite (bvult v w) v w))
(define-fun extract.of_sext () Bool
  (=> (and (is-slice i n) (is-width p))
      (let ((start (smaller i (bvsub p one))))
        (let ((kept (smaller n (bvsub p start))))
          (= (slice (sext x p) i n) (zext (sext (slice x start kept) kept) n))))))
(define-fun extract.of_quotient () Bool
  (=> (and (distinct k zero) (bvult n width)) (= (bvlshr (bvudiv x k) n) (bvudiv (bvlshr x n) k))))
(define-fun extract.of_shifted_product.1 () Bool
  (=> (and (is-slice i n) (= (zext k i) zero)) (= (slice (bvmul x k) i n) (zext (bvmul (zext x n) (slice k i n)) n))))
(define-fun extract.of_shifted_product.2 () Bool
  (=> (and (is-slice i n) (bvult p (bvadd i n)))
      (= (slice (bvmul x (power p)) i n)
         (ite (bvuge i p) (slice x (bvsub i p) n) (bvshl (slice x zero (bvsub (bvadd i n) p)) (bvsub p i))))))
(define-fun extract.distribute.1 () Bool
  (=> (is-slice i n)
      (and (= (slice (bitwise x y) i n) (bitwise (slice x i n) (slice y i n)))
           (= (slice (bvnot x) i n) (zext (bvnot (slice x i n)) n))
           (= (slice (ite c x y) i n) (ite c (slice x i n) (slice y i n)))
           (= (zext (sum-product x y) n) (zext (sum-product (zext x n) (zext y n)) n)))))
(define-fun extract.distribute.2 () Bool
  (=> (and (is-slice i n) (= (bvlshr (bvadd (zext x i) (zext y i)) i) zero))
      (= (slice (bvadd x y) i n) (zext (bvadd (slice x i n) (slice y i n)) n))))
(define-fun extract.distribute.3 () Bool
  (=> (and (is-slice i n) (= (zext x i) zero)) (= (slice (bvneg x) i n) (zext (bvneg (slice x i n)) n))))
